"""Time whole processes beside what they are measured against. Names on the command line choose rows."""

import json
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

from timing import TUNER, best_of, cost_of, on_terminal, timer

Row = tuple[str, str, float, float, float]  # work, against what, our figure, its figure, the greatest ratio
LOOP = """import json, sys
{}
passed = 0
for line in open(sys.argv[1], encoding="utf-8"):
    case = json.loads(line)
    artifact, golden = case["artifact"].strip().casefold(), case["golden"].strip().casefold()
    passed += {}
print(passed)"""
BARE_LOOP = LOOP.format("", "artifact == golden")
AUTOEVALS_LOOP = LOOP.format("from autoevals import ExactMatch; match = ExactMatch()", "match(artifact, golden).score")
DEEPDIFF = "import json, sys, deepdiff; print(deepdiff.DeepDiff(*(json.load(open(name)) for name in sys.argv[1:])))"
EMPTY_APP = """from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self):
        yield Static("READY")
Empty().run()"""


def text_verifier(folder: Path) -> Path:
    (folder / "answer.txt").write_text(" Positive\n")
    (folder / "golden.txt").write_text("positive")
    (path := folder / "v.yaml").write_text(
        "format: text\nartifact: answer.txt\ngolden: golden.txt\nnormalize: [trim, casefold]"
    )
    return path


def short_pairs(path: Path, count: int) -> Path:
    chance = random.Random(0)
    with path.open("w") as file:
        for number in range(count):
            golden = f"answer {chance.randrange(10**6)}"
            artifact, label = chance.choice([(golden, "pass"), (f" {golden.title()}\n", "pass"), ("no idea", "fail")])
            print(json.dumps({"id": f"c{number}", "artifact": artifact, "golden": golden, "label": label}), file=file)
    return path


def evaluation(folder: Path) -> Iterator[Row]:
    command = (TUNER, "eval", text_verifier(folder), "--cases")
    some, many = short_pairs(folder / "some.jsonl", 100_000), short_pairs(folder / "many.jsonl", 1_000_000)
    ours, bare = best_of(7, timer(*command, some), timer(sys.executable, "-c", BARE_LOOP, some))
    yield "`eval` of 100,000 short pairs", "a bare loop", ours, bare, 2
    if find_spec("autoevals"):
        (theirs,) = best_of(2, timer(sys.executable, "-c", AUTOEVALS_LOOP, some))
        yield "the same", "the loop through autoevals", ours, theirs, 1
    large = min(cost_of(*command, many) for _ in range(2))
    yield "ten times those cases", "100,000", large.seconds, ours, 11
    yield "their memory (MB)", "100,000", large.megabytes, cost_of(*command, some).megabytes, 1.1


def script(folder: Path) -> Iterator[Row]:
    cost_of(TUNER, "export", text_verifier(folder), "-o", folder / "verify.py")
    imports = timer(sys.executable, "-c", "import argparse, decimal, json, re")
    ours, theirs = best_of(20, timer(sys.executable, folder / "verify.py"), imports)
    yield "the exported script, cold", "four imports", ours, theirs, 2


def large_files(folder: Path) -> Iterator[Row]:
    records = [
        {
            "id": n,
            "name": f"customer {n}",
            "total": n * 37 % 10_000 / 100,
            "tags": ["new", f"t{n % 9}"],
            "paid": n % 2 > 0,
        }
        for n in range(110_000)
    ]
    (golden := folder / "golden.json").write_text(json.dumps(records))
    records[70_000]["total"] = -1
    (artifact := folder / "artifact.json").write_text(json.dumps(records))
    (verifier := folder / "plain.yaml").write_text("version: 1")
    (ours,) = best_of(3, timer(TUNER, "check", verifier, artifact, "-g", golden))
    yield (
        "`check` of two 10 MB JSON files",
        "DeepDiff",
        ours,
        cost_of(sys.executable, "-c", DEEPDIFF, artifact, golden).seconds,
        0.1,
    )


def workbench(folder: Path) -> Iterator[Row]:
    def start(text: bytes, *command: object) -> float:
        started = time.perf_counter()
        with on_terminal(*command) as wait_for:
            wait_for(text)
            return time.perf_counter() - started

    command = (TUNER, "open", text_verifier(folder))
    ours, empty = best_of(
        5, lambda: start(b" PASS ", *command), lambda: start(b"READY", sys.executable, "-c", EMPTY_APP)
    )
    yield "the workbench's first verdict", "an empty Textual app", ours, empty, 2
    delays = []
    with on_terminal(*command) as wait_for:
        wait_for(b"strict")
        for text, verdict in [("negative", b" FAIL "), ("Positive", b" PASS ")] * 4:
            wait_for(b"")
            started = time.perf_counter()
            (folder / "answer.txt").write_text(text)
            wait_for(verdict)
            delays.append(time.perf_counter() - started)
    yield "from a save to its verdict", "that empty start", statistics.median(delays), empty, 0.33


def main() -> None:
    print("| work | against | ours | theirs | ratio | at most |\n" + "| --- " * 6 + "|")
    for measure in (evaluation, script, large_files, workbench):
        if measure.__name__ in sys.argv[1:] or not sys.argv[1:]:
            with tempfile.TemporaryDirectory() as folder:
                for work, against, ours, theirs, most in measure(Path(folder)):
                    missed = ", missed" * (ours / theirs > most)
                    print(
                        f"| {work} | {against} | {ours:.3g} | {theirs:.3g} | {ours / theirs:.2f} | {most}{missed} |",
                        flush=True,
                    )


if __name__ == "__main__":
    main()
