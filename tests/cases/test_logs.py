import json

import pytest
from support import write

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
