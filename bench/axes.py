"""Plans, with their source, that grow along one axis."""

import random
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from inputs import Json, change, compact, plan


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
    names = ["aws_emr_cluster.c", *(f"aws_child_cluster.c{at}" for at in range(count))]
    unknown = {"id": True, "parent_cluster_id": True}
    olds = ({"id": f"j-{at + 1}", "parent_cluster_id": f"j-{at}"} for at in range(count))
    links = [change(name, old, {}, "parent_cluster_id", unknown) for name, old in zip(names[1:], olds)]
    blocks = [{"address": name, "expressions": {"parent_cluster_id": {"references": [leader]}}} for leader, name in pairwise(names)]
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


def forcing_paths(count: int, _: Path) -> Json:
    before, after = ({"triggers": {f"k{at}": version for at in range(count)}} for version in ("old", "new"))
    replaced = change("null_resource.r", before, after, "triggers")
    replaced["change"]["replace_paths"] = [["triggers", key] for key in before["triggers"]]
    return plan([replaced])


def renames(count: int, _: Path) -> Json:
    queues = [{"name": f"queue-{at}", "delay_seconds": 5} for at in range(count)]
    gone = [change(f"aws_sqs_queue.old{at}", queue, None) for at, queue in enumerate(queues)]
    return plan(gone + [change(f"aws_sqs_queue.new{at}", None, queue) for at, queue in enumerate(queues)])


def shifted(count: int, _: Path) -> Json:
    queues = [{"name": f"queue-{at}"} for at in range(count)]
    moved_up = [change(f"aws_sqs_queue.q[{at}]", old, new, "name") for at, (old, new) in enumerate(pairwise(queues))]
    return plan([*moved_up, change(f"aws_sqs_queue.q[{count - 1}]", queues[-1], None)])


def job_block(name: str, document: str, more: str = "") -> str:
    return f'resource "aws_batch_job_definition" "{name}" {{\n{more}  container_properties = {document}\n}}\n'


def misspelt_jobs(addresses: list[str], root_module: Json, variables: Json | None = None) -> Json:
    """Live jobs whose source has a key, `memroy`, that only the evaluator can find."""
    values = {"container_properties": compact({"image": "a"})}
    return plan([change(address, values, values) for address in addresses], root_module) | {"variables": variables or {}}


def declaring(*references: str) -> Json:
    return {"resources": [{"address": "aws_batch_job_definition.j", "expressions": {"container_properties": {"references": references}}}]}


def large_variable(count: int) -> Json:
    return {"jobs": {"value": {f"j{at}": {"image": "a", "memroy": 512} for at in range(count)}}}


def shared_variable(count: int, folder: Path) -> Json:
    (folder / "job").mkdir()
    (folder / "job/main.tf").write_text('variable "jobs" {}\nvariable "key" {}\n' + job_block("j", "jsonencode(var.jobs[var.key])"))
    calls = (f'module "m{at}" {{\n  source = "./job"\n  key = "j{at}"\n  jobs = var.jobs\n}}\n' for at in range(count))
    (folder / "main.tf").write_text('variable "jobs" {}\n' + "".join(calls))
    module = declaring("var.jobs", "var.key")
    arguments = ({"jobs": {"references": ["var.jobs"]}, "key": {"constant_value": f"j{at}"}} for at in range(count))
    module_calls = {f"m{at}": {"source": "./job", "expressions": given, "module": module} for at, given in enumerate(arguments)}
    addresses = [f"module.m{at}.aws_batch_job_definition.j" for at in range(count)]
    return misspelt_jobs(addresses, {"module_calls": module_calls}, large_variable(count))


def instances_without_source(count: int, _: Path, *more_references: str) -> Json:
    addresses = [f'aws_batch_job_definition.j["j{at}"]' for at in range(count)]
    return misspelt_jobs(addresses, declaring("var.jobs", *more_references), large_variable(count))


def instances(count: int, folder: Path) -> Json:
    block = job_block("j", "jsonencode(var.jobs[each.key])", "  for_each = var.jobs\n")
    (folder / "main.tf").write_text('variable "jobs" {}\n' + block)
    planned = instances_without_source(count, folder, "each.key")
    planned["configuration"]["root_module"]["resources"][0]["for_each_expression"] = {"references": ["var.jobs"]}
    return planned


def locals_(count: int, folder: Path) -> Json:
    declared = "".join(f'  l{at} = "argument-{at}"\n' for at in range(count))
    document = 'jsonencode({ image = "a", memroy = [' + ", ".join(f"local.l{at}" for at in range(count)) + "] })"
    (folder / "main.tf").write_text(f"locals {{\n{declared}  job = {document}\n}}\n" + job_block("j", "local.job"))
    return misspelt_jobs(["aws_batch_job_definition.j"], declaring("local.job"))


def template(count: int, folder: Path) -> Json:
    members = ",\n".join(f'"${{image}}-{at}"' for at in range(count))
    (folder / "job.json.tftpl").write_text(f'{{"image": "${{image}}", "memroy": [\n{members}]}}\n')
    (folder / "main.tf").write_text(job_block("j", 'templatefile("${path.module}/job.json.tftpl", { image = "a" })'))
    return misspelt_jobs(["aws_batch_job_definition.j"], declaring("path.module"))


def edits(count: int, folder: Path) -> Json:
    body = '  configurations_json = jsonencode([{ classification = "spark" }])\n'
    (folder / "main.tf").write_text("".join(f'resource "aws_emr_cluster" "c{at}" {{\n{body}}}\n' for at in range(count)))
    blocks = [{"address": f"aws_emr_cluster.c{at}", "expressions": {"configurations_json": {}}} for at in range(count)]
    return resources(count, folder) | {"configuration": {"root_module": {"resources": blocks}}}


class Axis(NamedTuple):
    name: str
    # Writes what else it needs into the folder, and returns the plan.
    build: Callable[[int, Path], Json]
    smaller_size: int
    # What the report must say at both sizes, or the run would be fast for the wrong reason.
    shows: str
    options: str = ""


AXES = [
    Axis("resources", resources, 5000, "spurious"),
    Axis("modules", modules, 5000, "spurious"),
    Axis("a chain of replacements", chain, 5000, "spurious  aws_child_cluster"),
    Axis("renames", renames, 5000, "moved {"),
    Axis("shifted instances", shifted, 5000, "for_each"),
    Axis("`replace_paths`", forcing_paths, 10_000, "forces replacement"),
    Axis("variables in one job", variables, 10_000, "real"),
    Axis("members of an ordered list", ordered_list, 20_000, "real"),
    Axis("length of one string", long_string, 10_000, "real"),
    Axis("waivers", waivers, 5000, "waived"),
    Axis("`.tf` files", source_files, 2000, "c1.tf"),
    Axis("module calls that share a variable", shared_variable, 1000, "memroy"),
    Axis("instances that share a variable", instances, 2000, "memroy"),
    Axis("the same without source", instances_without_source, 5000, "Not checked"),
    Axis("locals", locals_, 5000, "memroy"),
    Axis("size of a template", template, 5000, "memroy"),
    Axis("edits to one file", edits, 1000, "Plan again", "--fix"),
]
