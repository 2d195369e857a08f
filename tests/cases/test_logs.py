import json
import zipfile

import pytest
import zstandard
from support import run, write

from tuner.cases.editing import append_cases, set_label
from tuner.cases.reading import read_cases
from tuner.engine.errors import TunerError


def test_a_log_is_read_and_labelled_but_never_changed(tmp_path):
    sample = {"id": 7, "epoch": 1, "input": "?", "target": "a", "output": {"completion": "A"}}
    samples = [sample | {"scores": {"s": {"value": "I"}}}, sample | {"epoch": 2, "error": {"message": "boom"}}]
    text = json.dumps({"version": 2, "status": "success", "eval": {}, "samples": samples})
    log = write(tmp_path, "log.json", text)
    case, broken = read_cases(log)
    assert (case.id, case.goldens, case.label, case.fields["host_verdict"]) == ("7:1", ["a"], None, "fail")
    assert "boom" in broken.problem
    set_label(log, case, True)
    assert next(read_cases(log)).label is True
    with pytest.raises(TunerError, match="is a log"):
        append_cases(log, [{"artifact": "a"}])
    assert log.read_text() == text


def test_an_inspect_archive_with_zstandard_members_gives_results(tmp_path):
    sample = {"id": 7, "epoch": 1, "input": "?", "target": ["a", "b"], "output": {"completion": "b"}, "total_time": 2}
    content = json.dumps(sample | {"scores": {"s": {"value": "I"}}}).encode()
    with zipfile.ZipFile(log := tmp_path / "run.eval", "w") as archive:
        archive.writestr("samples/7_epoch_1.json", zstandard.compress(content))
        archive.filelist[0].compress_type, archive.filelist[0].file_size = 93, len(content)
    done = run("eval", write(tmp_path, "v.yaml", ""), "--cases", log, "--results", tmp_path / "r.jsonl", "--json")
    assert (done.json["passed"], done.json["unlabelled"], done.json["host_disagreements"]) == (1, 1, 1)
    assert run("stats", tmp_path / "r.jsonl", "--json").json["metrics"]["duration_ms"]["total"] == 2000


def test_promptfoo_without_a_golden_lists_the_candidates(tmp_path):
    row = {"testIdx": 0, "promptIdx": 0, "testCase": {}, "prompt": {"raw": "?"}, "success": False}
    row |= {"vars": {"city": "Bern"}, "response": {"output": "Bern"}}
    log = write(tmp_path, "out.json", json.dumps({"evalId": "e", "results": {"results": [row]}}))
    command = ("eval", write(tmp_path, "v.yaml", ""), "--cases", log)
    assert "vars.city" in run(*command).err
    assert run(*command, "--map", "golden=vars.city", "--json").json["passed"] == 1


def test_lm_eval_gives_each_target_and_refuses_likelihoods(tmp_path):
    row = {"doc_id": 0, "doc": {}, "target": "['Bern', 'Berne']", "arguments": {"gen_args_0": {"arg_0": "?"}}}
    row |= {"resps": [["Berne"]], "filtered_resps": ["Berne"], "metrics": ["exact_match"], "exact_match": 0.0}
    (case,) = read_cases(write(tmp_path, "samples.jsonl", json.dumps(row, sort_keys=True)))
    assert (case.artifact, case.goldens, case.fields["host_verdict"]) == ("Berne", ["Bern", "Berne"], "fail")
    with pytest.raises(TunerError, match="multiple-choice"):
        list(read_cases(write(tmp_path, "samples.jsonl", json.dumps(row | {"resps": [[["-0.9", "False"]]]}))))
