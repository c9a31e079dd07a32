"""Inputs for the benchmark: large plans built from the recordings, and plans that grow along one axis."""

import json
import random
from collections.abc import Callable
from pathlib import Path
from typing import Any

RECORDINGS = Path(__file__).resolve().parents[1] / "fixtures/plans"
Json = dict[str, Any]


def compact(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"))


def change(address: str, before: Json | None, after: Json, forcing: str = "", unknown: Json | None = None) -> Json:
    kind, name = address.split(".")[-2:]
    actions = ["delete", "create"] if forcing else ["create"] if before is None else ["no-op"] if before == after else ["update"]
    body = {"actions": actions, "before": before, "after": after, "after_unknown": unknown or {}}
    body |= {"before_sensitive": {}, "after_sensitive": {}} | ({"replace_paths": [[forcing]]} if forcing else {})
    provider = "registry.terraform.io/hashicorp/aws"
    return {"address": address, "mode": "managed", "type": kind, "name": name, "provider_name": provider, "change": body}


def plan(changes: list[Json], root_module: Json | None = None) -> Json:
    return {"format_version": "1.2", "resource_changes": changes, "configuration": {"root_module": root_module or {}}}


def other_resources(chance: random.Random) -> Json:
    """A module of 40 ordinary resources: created, updated, unchanged, and now and then replaced."""
    changes, blocks = [], []
    for number in range(40):
        values = {f"setting_{at}": chance.choice([None, True, at, f"value-{chance.getrandbits(40):x}", []]) for at in range(24)}
        values["tags"] = {"team": "data", "stage": "prod"}
        before = chance.choice([None, None, values, values | {"setting_0": "old"}])
        address, forcing = f"aws_instance.node_{number}", "setting_0" if before not in (None, values) and number < 4 else ""
        changes.append(change(address, before, values, forcing, {"id": True, "arn": True} if before is None else {}))
        blocks.append({"address": address, "expressions": {name: {"constant_value": values[name]} for name in list(values)[:10]}})

    def state(side: str) -> Json:
        listed = [c for c in changes if c["change"][side]]
        return {"root_module": {"resources": [{**c, "change": None, "values": c["change"][side]} for c in listed]}}

    return plan(changes, {"resources": blocks}) | {"planned_values": state("after"), "prior_state": {"values": state("before")}}


def large_plan(path: Path, megabytes: int, covered_share: float) -> None:
    """Copies plans into modules of their own, until `covered_share` of the bytes are recorded EMR, Batch and ECS plans."""
    chance = random.Random(1)
    recorded = [json.loads(file.read_text()) for file in sorted(RECORDINGS.glob("*/plan.json"))]
    parts: dict[str, list[str]] = {name: [] for name in ("planned", "resource_drift", "resource_changes", "prior", "calls")}
    size = covered = 0
    while size < megabytes * 1e6:
        is_covered, name = covered < covered_share * (size + 1), f"copy{len(parts['calls'])}"
        copy = chance.choice(recorded) if is_covered else other_resources(chance)
        added = {
            "planned": [compact(copy["planned_values"]["root_module"])],
            "prior": [compact(copy["prior_state"]["values"]["root_module"])],
            "calls": [f'"{name}":' + compact({"source": f"./{name}", "module": copy["configuration"]["root_module"]})],
        }
        for part in ("resource_drift", "resource_changes"):
            added[part] = [compact(entry | {"address": f"module.{name}.{entry['address']}"}) for entry in copy.get(part, [])]
        for part, texts in added.items():
            parts[part] += texts
            size += sum(map(len, texts))
            covered += sum(map(len, texts)) * is_covered
    text = {part: ",".join(texts) for part, texts in parts.items()}
    path.write_text(
        '{"format_version":"1.2","terraform_version":"1.15.5",'
        f'"planned_values":{{"root_module":{{"child_modules":[{text["planned"]}]}}}},'
        f'"resource_drift":[{text["resource_drift"]}],"resource_changes":[{text["resource_changes"]}],'
        f'"prior_state":{{"format_version":"1.0","values":{{"root_module":{{"child_modules":[{text["prior"]}]}}}}}},'
        f'"configuration":{{"root_module":{{"module_calls":{{{text["calls"]}}}}}}},"errored":false}}\n'
    )


def cluster(address: str) -> Json:
    before, after = ({"configurations_json": compact([{key: "spark"}])} for key in ("Classification", "classification"))
    return change(address, before | {"id": "j-0"}, after, "configurations_json", {"id": True})


def job(before: Json, after: Json) -> Json:
    return plan([change("aws_batch_job_definition.job", *({"container_properties": compact(side)} for side in (before, after)))])


def resources(count: int, _: Path) -> Json:
    return plan([cluster(f"aws_emr_cluster.c{at}") for at in range(count)])


def modules(count: int, _: Path) -> Json:
    call = {"source": "acme/emr/aws", "module": {"resources": [{"address": "aws_emr_cluster.c"}]}}
    changes = [cluster(f"module.m{at}.aws_emr_cluster.c") for at in range(count)]
    return plan(changes, {"module_calls": {f"m{at}": call for at in range(count)}})


def chain(count: int, _: Path) -> Json:
    names = ["aws_emr_cluster.c", *(f"aws_emr_instance_group.g{at}" for at in range(count))]
    unknown = {"id": True, "cluster_id": True}
    links = [change(names[at + 1], {"id": f"j-{at + 1}", "cluster_id": f"j-{at}"}, {}, "cluster_id", unknown) for at in range(count)]
    blocks = [{"address": names[at + 1], "expressions": {"cluster_id": {"references": [names[at]]}}} for at in range(count)]
    return plan([cluster(names[0]), *links], {"resources": blocks})


def variables(count: int, _: Path) -> Json:
    def listed(version: str) -> list[Json]:
        return [{"name": f"V{at}_{'TOKEN' if at % 2 else 'N'}", "value": f"{version}-value-{at}"} for at in range(count)]

    return job({"environment": listed("old")}, {"environment": listed("new")[::-1]})


def ordered_list(count: int, _: Path) -> Json:
    members = [f"argument-{at}" for at in range(count)]
    return job({"command": members}, {"command": random.Random(1).sample(members, count)})


def long_string(count: int, _: Path) -> Json:
    text = "--name=a://b " * (count * 10)
    return job({"image": text + "a"}, {"image": text + "b"})


def source_files(count: int, folder: Path) -> Json:
    for at in range(count):
        (folder / f"c{at}.tf").write_text(f'resource "aws_emr_cluster" "c{at}" {{\n  name = "c"\n}}\n')
    blocks = [{"address": f"aws_emr_cluster.c{at}", "expressions": {"name": {"constant_value": "c"}}} for at in range(count)]
    return resources(count, folder) | {"configuration": {"root_module": {"resources": blocks}}}


def waivers(count: int, folder: Path) -> Json:
    entries = (f'[[allow]]\naddress = "{"*" if at % 2 else "aws_emr_cluster"}.c{at}"\nreason = "Known"\n' for at in range(count))
    (folder / ".tfverdict.toml").write_text("".join(entries))
    return resources(count, folder)


# Each writes what else it needs into the folder, and returns the plan. The number is the smaller size.
AXES: dict[str, tuple[Callable[[int, Path], Json], int]] = {
    "resources": (resources, 5000),
    "modules": (modules, 5000),
    "a chain of replacements": (chain, 5000),
    "variables in one job": (variables, 10_000),
    "members of an ordered list": (ordered_list, 20_000),
    "length of one string": (long_string, 10_000),
    ".tf files": (source_files, 2000),
    "waivers": (waivers, 5000),
}
