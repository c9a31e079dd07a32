#!/usr/bin/env python3
"""Times tfverdict beside tfplan and tflint, and measures how it grows. Prints the tables in docs/speed.md.

Needs hyperfine, tflint and GNU time. Builds tfverdict, and installs tfplan under target/bench.
"""

import argparse
import json
import random
import shutil
import subprocess
import tempfile
from pathlib import Path
from statistics import median

import inputs
from axes import AXES

ROOT = Path(__file__).resolve().parents[1]
OURS = ROOT / "target/release/tfverdict"
PEER = ROOT / "target/bench/bin/tfplan"
SEEDS = inputs.RECORDINGS / "seeds-aws6.46.0-tf1.15.5/plan.json"
REPOSITORY = inputs.RECORDINGS / "written-aws6.46.0-tf1.15.5"
FORMATS = ("text", "markdown", "json")


def seconds(commands: list[str], folder: Path, rounds: int, prepare: str = "true") -> list[list[float]]:
    """Each command's times. They take turns, so that a host whose speed drifts slows them all alike."""
    shell = [] if any("|" in command for command in commands) else ["--shell=none"]
    # A run pays for the memory that the one before it gave back, so no command always follows the same one.
    chance = random.Random(1)
    turns = [command for _ in range(rounds) for command in chance.sample(commands, len(commands))]
    with tempfile.NamedTemporaryFile() as results:
        options = ["--ignore-failure", "--runs=1", f"--prepare={prepare}", f"--export-json={results.name}", *shell]
        subprocess.run(["hyperfine", *options, *commands, *turns], cwd=folder, check=True, capture_output=True)
        measured = json.load(results)["results"][len(commands) :]
    # A run that judged nothing would be fast for the wrong reason.
    assert all(run["exit_codes"][0] in (0, 1) for run in measured), commands
    return [[run["median"] for turn, run in zip(turns, measured) if turn == command] for command in commands]


def ratio(these: list[float], those: list[float]) -> float:
    return median(this / that for this, that in zip(these, those))


def megabytes(command: str, folder: Path, prepare: str = "true") -> float:
    """The peak resident memory of the command's largest process."""
    measure = ["time", "--format=%M", "sh", "-c", f"{prepare} && {command} >/dev/null"]
    return int(subprocess.run(measure, cwd=folder, capture_output=True, text=True, check=False).stderr.split()[-1]) / 1024


def heading(peer: str) -> None:
    print(f"| Input | {peer} | text | markdown | json | Peak memory: {peer}, tfverdict |\n| --- | --- | --- | --- | --- | --- |")


def row(name: str, peer: str, ours: str, folder: Path, runs: int, prepare: str = "true") -> None:
    commands = [f"{ours} --format {name}" for name in FORMATS]
    theirs, *times = seconds([peer, *commands], folder, runs, prepare)
    cells = [f"{median(own) * 1000:.0f} ms ({ratio(theirs, own):.1f}×)" for own in times]
    memory = f"{megabytes(peer, folder, prepare):.0f}, {max(megabytes(command, folder, prepare) for command in commands):.0f} MiB"
    print(f"| {name} | {median(theirs) * 1000:.0f} ms | {' | '.join(cells)} | {memory} |", flush=True)


def beside_a_printer(folder: Path, mixed: Path, covered: Path) -> None:
    (folder / "plans").mkdir()
    for number in range(500):
        shutil.copy(inputs.COVERED[number % len(inputs.COVERED)], folder / f"plans/{number}.json")
    heading("tfplan")
    row("100 MB, 5% EMR, Batch and ECS", f"{PEER} {mixed}", f"{OURS} {mixed}", folder, 15)
    row("The same through a pipe", f"cat {mixed} | {PEER}", f"cat {mixed} | {OURS}", folder, 15)
    (folder / "whole.json").write_bytes(b"\n" + mixed.read_bytes())
    row("The same, read whole", f"{PEER} whole.json", f"{OURS} whole.json", folder, 15)
    row("100 MB, all EMR, Batch and ECS", f"{PEER} {covered}", f"{OURS} {covered}", folder, 15)
    row("A folder of 500 such plans", f"ls plans/* | xargs -P2 -n1 {PEER}", f"{OURS} plans", folder, 15)
    row("A plan of 4 resources, with its source", f"{PEER} {SEEDS}", f"{OURS} {SEEDS}", folder, 100)


def beside_a_linter(folder: Path) -> None:
    restore = f"cp -RT {REPOSITORY} repository"
    heading("tflint")
    for name, option in [("A repository with modules, files and templates", ""), ("The same with `--fix`", "--fix")]:
        row(name, f"tflint --force --chdir=repository {option}", f"{OURS} repository/plan.json {option}", folder, 31, restore)


def growth(folder: Path) -> None:
    print("| Axis | Time at 1× and 10× | Time grows | Memory grows |\n| --- | --- | --- | --- |")
    for number, axis in enumerate(AXES):
        commands, restore = [], "true"
        for size in (axis.smaller_size, axis.smaller_size * 10):
            here = folder / f"axis-{number}/{size}"
            here.mkdir(parents=True)
            (here / "plan.json").write_text(inputs.compact(axis.build(size, here)))
            commands.append(f"env --chdir={here} {OURS} plan.json {axis.options}")
        if axis.options:
            shutil.copytree(here.parent, folder / "unfixed")
            restore = f"cp -RT unfixed {here.parent}"
        for command in commands:
            report = subprocess.run(command.split(), capture_output=True, text=True, check=False).stdout
            assert axis.shows in report, f"{axis.name}: {report[:2000]}"
        small, large = seconds(commands, folder, 9, restore)
        less, more = (megabytes(command, folder, restore) for command in commands)
        times = f"{median(small) * 1000:.0f}, {median(large) * 1000:.0f} ms"
        print(f"| {axis.name} | {times} | {ratio(large, small):.1f}× | {more / less:.1f}× |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["printer", "linter", "growth"])
    parser.add_argument("--plans", nargs=2, type=Path, metavar=("MIXED", "COVERED"), help="large plans of your own")
    arguments = parser.parse_args()
    subprocess.run(["cargo", "build", "--quiet", "--release"], cwd=ROOT, check=True)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if arguments.only in (None, "printer"):
            subprocess.run(["cargo", "install", "--quiet", "terraform-plan-formatter@0.1.0", f"--root={PEER.parents[1]}"], check=True)
            mixed, covered = arguments.plans or (folder / "mixed.json", folder / "covered.json")
            if not arguments.plans:
                inputs.large_plan(mixed, 100, 0.05)
                inputs.large_plan(covered, 100, 1)
            beside_a_printer(folder, mixed.resolve(), covered.resolve())
            print()
        if arguments.only in (None, "linter"):
            beside_a_linter(folder)
            print()
        if arguments.only in (None, "growth"):
            growth(folder)


if __name__ == "__main__":
    main()
