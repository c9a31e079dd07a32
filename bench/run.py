#!/usr/bin/env python3
"""Times tfverdict beside tfplan, and measures how it grows. Prints the tables in docs/speed.md.

Needs hyperfine and GNU time. Builds tfverdict, and installs tfplan under target/bench.
"""

import argparse
import json
import shutil
import subprocess
import tempfile
from pathlib import Path

import inputs

ROOT = Path(__file__).resolve().parents[1]
OURS = ROOT / "target/release/tfverdict"
PEER = ROOT / "target/bench/bin/tfplan"
SEEDS = inputs.RECORDINGS / "seeds-aws6.46.0-tf1.15.5/plan.json"
FORMATS = ("text", "markdown", "json")


def seconds(commands: list[str], folder: Path, runs: int) -> list[float]:
    """The median time of each command, from one run of hyperfine."""
    shell = [] if any("|" in command for command in commands) else ["--shell=none"]
    with tempfile.NamedTemporaryFile() as results:
        options = ["--ignore-failure", "--warmup=2", f"--runs={runs}", f"--export-json={results.name}", *shell]
        subprocess.run(["hyperfine", *options, *commands], cwd=folder, check=True, capture_output=True)
        measured = json.load(results)["results"]
    # A run that judged nothing would be fast for the wrong reason.
    assert all(code in (0, 1) for result in measured for code in result["exit_codes"]), commands
    return [result["median"] for result in measured]


def megabytes(command: str, folder: Path) -> float:
    """The peak resident memory of the command's largest process, mapped files included."""
    done = subprocess.run(["time", "--format=%M", "sh", "-c", f"{command} >/dev/null"], cwd=folder, capture_output=True, text=True, check=False)
    return int(done.stderr.split()[-1]) / 1024


def compare(folder: Path, mixed: Path, covered: Path) -> None:
    (folder / "plans").mkdir()
    (folder / "seeds").mkdir()
    recorded = sorted(inputs.RECORDINGS.glob("*/plan.json"))
    for number in range(500):
        shutil.copy(recorded[number % len(recorded)], folder / f"plans/{number}.json")
        shutil.copy(SEEDS, folder / f"seeds/{number}.json")
    print("| Input | tfplan | text | markdown | json | Peak memory: tfplan, tfverdict |\n| --- | --- | --- | --- | --- | --- |")
    for name, peer, ours, runs in [
        ("100 MB, 5% EMR, Batch and ECS", f"{PEER} {mixed}", f"{OURS} {mixed}", 15),
        ("the same through a pipe", f"cat {mixed} | {PEER}", f"cat {mixed} | {OURS}", 15),
        ("100 MB, all EMR, Batch and ECS", f"{PEER} {covered}", f"{OURS} {covered}", 15),
        ("a seeds plan, with its source", f"{PEER} {SEEDS}", f"{OURS} {SEEDS}", 500),
        ("a folder of 500 seeds plans", f"ls seeds/* | xargs -P2 -n1 {PEER}", f"{OURS} seeds", 7),
        ("a folder of 500 plans, of all the recordings", f"ls plans/* | xargs -P2 -n1 {PEER}", f"{OURS} plans", 5),
    ]:
        commands = [f"{ours} --format {name}" for name in FORMATS]
        theirs, *times = seconds([peer, *commands], folder, runs)
        cells = [f"{time * 1000:.1f} ms ({theirs / time:.2f}×)" for time in times]
        memory = f"{megabytes(peer, folder):.0f}, {max(megabytes(command, folder) for command in commands):.0f} MiB"
        print(f"| {name} | {theirs * 1000:.1f} ms | {' | '.join(cells)} | {memory} |", flush=True)


def growth(folder: Path) -> None:
    print("| Axis | Time at 1× and 10× | Time grows | Memory grows |\n| --- | --- | --- | --- |")
    for number, (name, (build, count)) in enumerate(inputs.AXES.items()):
        measured = []
        for size in (count, count * 10):
            here = folder / f"axis-{number}-{size}"
            here.mkdir()
            (here / "plan.json").write_text(inputs.compact(build(size, here)))
            measured.append((seconds([f"{OURS} plan.json"], here, 7)[0], megabytes(f"{OURS} plan.json", here)))
        (small, small_memory), (large, large_memory) = measured
        times = f"{small * 1000:.0f}, {large * 1000:.0f} ms"
        print(f"| {name} | {times} | {large / small:.1f}× | {large_memory / small_memory:.1f}× |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["peer", "growth"])
    parser.add_argument("--plans", nargs=2, type=Path, metavar=("MIXED", "COVERED"), help="large plans of your own")
    arguments = parser.parse_args()
    subprocess.run(["cargo", "build", "--quiet", "--release"], cwd=ROOT, check=True)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if arguments.only != "growth":
            subprocess.run(["cargo", "install", "--quiet", "terraform-plan-formatter@0.1.0", f"--root={PEER.parents[1]}"], check=True)
            mixed, covered = arguments.plans or (folder / "mixed.json", folder / "covered.json")
            if not arguments.plans:
                inputs.large_plan(mixed, 100, 0.05)
                inputs.large_plan(covered, 100, 1)
            compare(folder, mixed.resolve(), covered.resolve())
            print()
        if arguments.only != "peer":
            growth(folder)


if __name__ == "__main__":
    main()
