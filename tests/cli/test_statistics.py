import json
import random
import statistics
from itertools import combinations
from xml.etree import ElementTree

import pytest
from support import run, write


def results(folder, name, rows):
    return write(folder, name, "".join(json.dumps(row) + "\n" for row in rows))


def passes(folder, name, outcomes):
    return results(folder, name, [{"id": n, "passed": bool(passed)} for n, passed in enumerate(outcomes)])


def test_pass_at_k_is_the_mean_over_all_draws(tmp_path):
    chance = random.Random(1)
    groups = [[chance.random() < 0.5 for _ in range(chance.randint(3, 5))] for _ in range(12)]
    rows = [{"id": f"{g}-{n}", "group": g, "passed": p} for g, runs in enumerate(groups) for n, p in enumerate(runs)]
    stats = run("stats", results(tmp_path, "r.jsonl", rows), "--json").json
    for key, holds in (("pass_at_k", any), ("pass_all_k", all)):
        draws = {str(k): [statistics.mean(map(holds, combinations(runs, k))) for runs in groups] for k in (1, 2, 3)}
        assert stats[key] == pytest.approx({k: statistics.mean(shares) for k, shares in draws.items()})


def test_copies_of_a_run_do_not_shrink_the_error(tmp_path):
    outcomes = [1, 0, 0, 1, 1, 1, 0, 1]
    rows = [{"id": f"{n}-{copy}", "group": n, "passed": p} for n, p in enumerate(outcomes) for copy in range(5)]
    for file in (passes(tmp_path, "once.jsonl", outcomes), results(tmp_path, "copied.jsonl", rows)):
        assert run("stats", file, "--json").json["standard_error"] == pytest.approx(statistics.stdev(outcomes) / 8**0.5)


def test_a_spreadsheets_file_gives_the_figures(tmp_path):
    text = "\ufeffNightly run\r\nCase ID;Verdict;Duration ms\r\na;PASS;10\r\n\r\nb;unknown;30\r\nc;error;\r\n"
    stats = run("stats", write(tmp_path, "r.CSV", text), "--json").json
    assert (stats["pass_rate"], stats["errors"]) == (0.5, 1)
    assert stats["metrics"] == {"duration_ms": {"median": 20, "p95": 29, "total": 40, "runs": 2}}


@pytest.mark.parametrize(
    ("row", "says"),
    [
        ({"id": 2, "passed": "maybe"}, "maybe"),
        ({"id": 2, "passed": True, "verdict": "fail"}, "disagree"),
        ({"name": 2, "passed": True}, "case_id"),
        ({"id": 2, "passed": True, "tokens_in": "many"}, "tokens_in"),
    ],
)
def test_a_row_in_doubt_is_an_error_with_its_line(tmp_path, row, says):
    done = run("stats", results(tmp_path, "r.jsonl", [{"id": 1, "passed": True}, row]))
    assert done.code == 2
    assert "r.jsonl:2" in done.err
    assert says in done.err


def test_compare_pairs_by_id(tmp_path):
    before, after = [0] * 30 + [1] * 70, [1] * 20 + [0] * 15 + [1] * 65
    rows = [{"id": n, "passed": bool(passed)} for n, passed in enumerate([*after, 1])][::-1]
    change = run("compare", passes(tmp_path, "a.jsonl", before), results(tmp_path, "b.jsonl", rows), "--json").json
    error = statistics.stdev(new - old for old, new in zip(before, after, strict=True)) / 10
    assert (change["difference"], change["standard_error"]) == pytest.approx((0.15, error))
    assert change["interval"] == pytest.approx([0.15 - 1.96 * error, 0.15 + 1.96 * error], abs=1e-4)
    assert change["min_detectable_difference"] == pytest.approx(2.8 * error, rel=1e-3)
    assert (len(change["improved"]), len(change["regressed"]), change["only_after"]) == (20, 5, ["100"])
    assert not change["within_noise"]


@pytest.mark.parametrize("after", [[1, 1, 1], [0, 0, 1], [0, 0, 0]])
def test_three_cases_show_nothing(tmp_path, after):
    done = run("compare", passes(tmp_path, "a.jsonl", [0, 0, 0]), passes(tmp_path, "b.jsonl", after))
    assert "within the noise" in done.out
    assert ("would take about" in done.out) == any(after)


def test_files_without_a_shared_id_are_an_error(tmp_path):
    other = results(tmp_path, "b.jsonl", [{"id": "x", "passed": True}])
    assert "share no id" in run("compare", passes(tmp_path, "a.jsonl", [1]), other).err


def test_eval_writes_results_and_junit_that_can_be_read(tmp_path):
    artifacts = ["positive", "\x1b[31m<no>\x00\ud83d", "negative"]
    rows = [{"id": "a", "artifact": artifact} for artifact in artifacts] + [{"artifact": "x", "label": "?"}]
    files = ["--results", tmp_path / "r.csv", "--junit", tmp_path / "r.xml"]
    run("eval", "sentiment", "--cases", results(tmp_path, "cases.jsonl", rows), *files)
    suite = ElementTree.parse(tmp_path / "r.xml").find("testsuite")
    assert [suite.get(key) for key in ("tests", "failures", "errors")] == ["4", "2", "1"]
    assert [case.get("name") for case in suite] == ["a", "a #2", "a #3", "4"]
    assert [[child.tag for child in case] for case in suite] == [[], ["failure"], ["failure"], ["error"]]
    assert run("stats", tmp_path / "r.csv", "--json").json["pass_rate"] == pytest.approx(1 / 3)
