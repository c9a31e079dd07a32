#!/usr/bin/env python3
"""Times tfverdict beside tfplan and tflint, and measures how it grows. Prints the tables in docs/speed.md.

Needs hyperfine, tflint and GNU time. Builds tfverdict, and installs tfplan under target/bench.
"""

import argparse
import json
import shutil
import subprocess
import tempfile
from pathlib import Path

import inputs
from axes import AXES

ROOT = Path(__file__).resolve().parents[1]
OURS = ROOT / "target/release/tfverdict"
PEER = ROOT / "target/bench/bin/tfplan"
SEEDS = inputs.RECORDINGS / "seeds-aws6.46.0-tf1.15.5/plan.json"
REPOSITORY = inputs.RECORDINGS / "written-aws6.46.0-tf1.15.5"
FORMATS = ("text", "markdown", "json")


def seconds(commands: list[str], folder: Path, runs: int, prepare: str = "true") -> list[float]:
    """The median time of each command, from one run of hyperfine."""
    shell = [] if any("|" in command for command in commands) else ["--shell=none"]
    with tempfile.NamedTemporaryFile() as results:
        options = ["--ignore-failure", "--warmup=2", f"--runs={runs}", f"--prepare={prepare}", f"--export-json={results.name}", *shell]
        subprocess.run(["hyperfine", *options, *commands], cwd=folder, check=True, capture_output=True)
        measured = json.load(results)["results"]
    # A run that judged nothing would be fast for the wrong reason.
    assert all(code in (0, 1) for result in measured for code in result["exit_codes"]), commands
    return [result["median"] for result in measured]


def megabytes(command: str, folder: Path, prepare: str = "true") -> float:
    """The peak resident memory of the command's largest process."""
    measure = ["time", "--format=%M", "sh", "-c", f"{prepare} && {command} >/dev/null"]
    return int(subprocess.run(measure, cwd=folder, capture_output=True, text=True, check=False).stderr.split()[-1]) / 1024


def heading(peer: str) -> None:
    print(f"| Input | {peer} | text | markdown | json | Peak memory: {peer}, tfverdict |\n| --- | --- | --- | --- | --- | --- |")


def row(name: str, peer: str, ours: str, folder: Path, runs: int, prepare: str = "true") -> None:
    commands = [f"{ours} --format {name}" for name in FORMATS]
    theirs, *times = seconds([peer, *commands], folder, runs, prepare)
    cells = [f"{time * 1000:.1f} ms ({theirs / time:.2f}×)" for time in times]
    memory = f"{megabytes(peer, folder, prepare):.0f}, {max(megabytes(command, folder, prepare) for command in commands):.0f} MiB"
    print(f"| {name} | {theirs * 1000:.1f} ms | {' | '.join(cells)} | {memory} |", flush=True)


def beside_a_printer(folder: Path, mixed: Path, covered: Path) -> None:
    (folder / "plans").mkdir()
    for number in range(500):
        shutil.copy(inputs.COVERED[number % len(inputs.COVERED)], folder / f"plans/{number}.json")
    heading("tfplan")
    row("100 MB, 5% EMR, Batch and ECS", f"{PEER} {mixed}", f"{OURS} {mixed}", folder, 15)
    row("The same through a pipe", f"cat {mixed} | {PEER}", f"cat {mixed} | {OURS}", folder, 15)
    row("100 MB, all EMR, Batch and ECS", f"{PEER} {covered}", f"{OURS} {covered}", folder, 15)
    row("A folder of 500 such plans", f"ls plans/* | xargs -P2 -n1 {PEER}", f"{OURS} plans", folder, 7)
    row("A plan of 8 resources, with its source", f"{PEER} {SEEDS}", f"{OURS} {SEEDS}", folder, 300)


def beside_a_linter(folder: Path) -> None:
    restore = f"cp -RT {REPOSITORY} repository"
    heading("tflint")
    for name, option in [("A repository with modules, files and templates", ""), ("The same with `--fix`", "--fix")]:
        row(name, f"tflint --force --chdir=repository {option}", f"{OURS} repository/plan.json {option}", folder, 15, restore)


def growth(folder: Path) -> None:
    print("| Axis | Time at 1× and 10× | Time grows | Memory grows |\n| --- | --- | --- | --- |")
    for number, axis in enumerate(AXES):
        measured = []
        for size in (axis.smaller_size, axis.smaller_size * 10):
            here = folder / f"axis-{number}-{size}"
            here.mkdir()
            (here / "plan.json").write_text(inputs.compact(axis.build(size, here)))
            command, restore = f"{OURS} plan.json {axis.options}", "true"
            if axis.options:
                shutil.copy(here / "main.tf", here / "unfixed")
                restore = "cp unfixed main.tf"
            report = subprocess.run(command.split(), cwd=here, capture_output=True, text=True, check=False).stdout
            assert axis.shows in report, f"{axis.name}: {report[:2000]}"
            measured.append((seconds([command], here, 7, restore)[0], megabytes(command, here, restore)))
        (small, small_memory), (large, large_memory) = measured
        times = f"{small * 1000:.0f}, {large * 1000:.0f} ms"
        print(f"| {axis.name} | {times} | {large / small:.1f}× | {large_memory / small_memory:.1f}× |", flush=True)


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
