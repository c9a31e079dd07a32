"""Large plans for the benchmark, built from the recordings."""

import json
import random
from pathlib import Path
from typing import Any

RECORDINGS = Path(__file__).resolve().parents[1] / "fixtures/plans"
COVERED = sorted(file for file in RECORDINGS.glob("*/plan.json") if not file.parent.name.startswith(("anytype", "neighbours")))
Json = dict[str, Any]


def compact(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"))


def change(address: str, before: Json | None, after: Json | None, forcing: str = "", unknown: Json | None = None) -> Json:
    kind, name = address.split("[")[0].split(".")[-2:]
    in_place = "create" if before is None else "delete" if after is None else "no-op" if before == after else "update"
    actions = ["delete", "create"] if forcing else [in_place]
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
    recorded = [json.loads(file.read_text()) for file in COVERED]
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
