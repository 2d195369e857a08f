import hashlib
import json
import os
import subprocess
import sys
from datetime import datetime
from pathlib import Path

import pytest
from support import run

import tuner

ORDER = "sources: {order: {file: order.json}}\nchecks: [{id: n, type: equals, from: order, at: $.n, value: 1}]\n"
EVERY_SOURCE = """
params: {id: $.id}
sources:
  a: {command: "true"}
  b: {http: "${SITE}/{id}", headers: {X-Key: "${KEY}"}}
  c: {database: app.db, query: "select :id"}
  d: {database: "${DB}", query: "select :id"}
  e: {folder: .}
  f: {file: rows.csv}
  g: {git_diff: start}
checks: [{type: rule, expr: "len([a, b, c, d, e, f, g]) == 7", recheck: {times: 1, every: 1}}]
"""


def test_a_folder_lists_its_files(project):
    project.write("in/sub/a.pdf", "one")
    project.write("in/.b", "")
    os.mkfifo(project.folder / "in/pipe.pdf")
    record = {"path": "sub/a.pdf", "name": "a.pdf", "size": 3, "sha256": hashlib.sha256(b"one").hexdigest()}
    assert project.observe("{folder: in, glob: '**/*.pdf'}") == [record]
    assert [file["path"] for file in project.observe("{folder: in}")] == [".b", "sub/a.pdf"]
    assert project.snapshot("{folder: gone}").code == 1


def test_a_file_is_read_by_its_extension_and_must_be_there(project):
    project.write("a.csv", "k,v\nx,y\n")
    assert project.observe("{file: a.csv}") == [{"k": "x", "v": "y"}]
    assert "no file order.json" in project.both(ORDER).out
    project.write("order.json", "{")
    assert project.check(ORDER.replace("value: 1", "value: 1, negate: true")).code == 1


def test_the_root(project):
    project.write("good/order.json", '{"n": 1}')
    bad = project.write("bad/order.json", '{"n": 2}').parent
    assert project.both(f"root: good\n{ORDER}").code == 0
    assert project.both(f"root: good\n{ORDER}", "--root", bad).code == 1
    assert tuner.load(project.path, root=bad).verify().verdict == "fail"
    assert project.check(ORDER, "--root", bad / "gone").code == 2


def test_a_snapshot_is_judged_in_place_of_the_world(project):
    order, record = project.write("order.json", '{"n": 1}'), project.folder / "seen.json"
    assert run("snapshot", project.write("verifier.yaml", ORDER), "-o", record).code == 0
    order.unlink()
    assert project.both(ORDER, "--snapshot", record).code == 0
    assert tuner.load(project.path).verify(snapshot={"order": {"n": 2}}).verdict == "fail"
    for content, code in [("{}", 3), ("[]", 2), ("{", 2)]:
        assert project.check(ORDER, "--snapshot", project.write("seen.json", content)).code == code


@pytest.mark.parametrize(("times", "code", "runs"), [(1, 1, 2), (5, 0, 3)])
def test_a_recheck_observes_until_the_check_holds(project, times, code, runs):
    text = f"""
    sources: {{count: {{command: "printf x >> runs; cat runs"}}, unused: {{command: "printf y >> runs"}}}}
    checks:
      - {{type: equals, from: count, at: $.stdout, value: xxx, recheck: {{times: {times}, every: 0.01}}}}
      - {{type: rule, expr: count.exit_code == 0}}
    """
    assert (project.check(text).code, (project.folder / "runs").read_text()) == (code, "x" * runs)


def test_a_checkpoint_runs_alone(project):
    project.write("order.json", '{"n": 2}')
    text = ORDER.replace("}]", "}, {type: rule, expr: order.n == 2, stage: half}]")
    assert [project.both(text, *more).code for more in ([], ["--stage", "half"], ["--stage", "hal"])] == [1, 0, 2]
    assert tuner.load(project.path, stage="half").verify()


@pytest.mark.parametrize(
    "check",
    [
        "{type: rule, expr: rows != 1}",
        "{type: contains, from: rows, value: x, negate: true}",
        "{type: any, of: [{type: rule, expr: rows != 1}, {type: rule, expr: 1 == 2}]}",
        "{type: any, of: [{type: rule, expr: rows == 1, negate: true}, {type: rule, expr: 1 == 2}]}",
        "{type: any, negate: true, of: [{type: rule, expr: rows == 1}, {type: rule, expr: 1 == 2}]}",
        "{type: any, negate: true, of: [{type: equals, from: rows, value: 1}, {type: rule, expr: 1 == 2}]}",
    ],
)
def test_a_source_without_an_answer_never_passes(project, check):
    text = f"sources: {{rows: {{database: gone.db, query: select 1}}}}\nchecks: [{check}]"
    assert project.check(text, project.write("a.json", '{"rows": 2}')).code == 3


@pytest.mark.parametrize(
    ("verdicts", "status"),
    [
        ("pass warn", "completed"),
        ("fail unknown", "failed"),
        ("unknown unknown", "unverified"),
        ("pass unknown", "partially_completed"),
        ("pass fail", "partially_completed"),
    ],
)
def test_the_status(project, verdicts, status):
    rules = ["expr: it == 'x'" if one == "pass" else f"expr: it == 'y', otherwise: {one}" for one in verdicts.split()]
    text = "checks:" + "".join(f"\n- {{type: rule, {rule}}}" for rule in rules)
    assert project.check(text, project.write("a.txt", "x"), "--json").json["status"] == status


def test_parallel_writers_keep_their_lines_whole(project):
    project.write("order.json", json.dumps({"n": "x" * 1500}))
    checks = "".join(f"\n- {{id: c{n}, type: equals, from: order, at: $.n, value: 1}}" for n in range(20))
    project.write("verifier.yaml", f"sources: {{order: {{file: order.json}}}}\nchecks:{checks}")
    command = [sys.executable, project.export(), "--evidence", evidence := project.folder / "evidence.jsonl"]
    writers = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(4)]
    assert [writer.wait() for writer in writers] == [1] * 4
    lines = [json.loads(line) for line in evidence.read_text().splitlines()]
    assert [line["action_id"] for line in lines] == [f"c{n}" for n in range(20)] * 4
    expected = {"expected": 1, "method": {"type": "equals", "source": "order"}, "observed": "x" * 1500}
    assert lines[0].items() >= (expected | {"verdict": "fail"}).items()
    assert datetime.fromisoformat(lines[0]["checked_at"]).tzinfo


def test_evidence_that_cannot_be_written_is_an_error(project):
    assert "cannot write the evidence" in project.check(ORDER, "--evidence", project.folder).err


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("params: {PATH: $.a}\nsources: {a: {command: ls}}", "taken"),
        ("sources: {a: {comand: ls}}", "command"),
        ("sources: {a: {command: ls, timeout: 0}}", "above 0"),
        ("sources: {a: {file: '${OUT}/a'}}", "--root"),
        ("sources: {a: {folder: ., glob: ../*}}", "inside the folder"),
        ("sources: {a: {http: '${SITE}/{id}'}}", "no param id"),
        ("sources: {a: {http: '${SITE}', headers: {'a b': c}}}", "name of a header"),
    ],
)
def test_a_mistake_is_named(project, written, cause):
    done = project.check(f"{written}\nchecks: [{{type: rule, expr: a != 1}}]")
    assert (done.code, "verifier.yaml" in done.err, cause in done.err) == (2, True, True), done


def test_a_script_with_every_source_is_clean_under_ruff(project):
    project.write("verifier.yaml", EVERY_SOURCE)
    script, settings = project.export(), Path(__file__).parents[2] / "pyproject.toml"
    for command in (["check", "--config", settings], ["format", "--diff", "--isolated", "--line-length", "120"]):
        done = subprocess.run([sys.executable, "-m", "ruff", *command, "--no-cache", script], capture_output=True)
        assert done.returncode == 0, done.stdout.decode()
