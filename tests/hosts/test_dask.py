"""The recipe in docs/scale.md, on a local cluster."""

import json
import re
import subprocess
import sys
from pathlib import Path

from dask.distributed import LocalCluster
from support import run, write

PAGE = Path(__file__).parents[2] / "docs/scale.md"


def test_the_recipe_judges_every_case_on_two_workers(tmp_path):
    recipe = re.findall(r"^```python\n(.*?)^```", PAGE.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)[0]
    verifier = write(tmp_path, "verifier.yaml", "format: text\nnormalize: [trim, casefold]")
    assert run("export", verifier, "-o", tmp_path / "check.py").code == 0
    cases = [{"id": n, "output": f" Answer {n % 3}", "golden": "answer 0"} for n in range(30)]
    write(tmp_path, "cases.jsonl", "\n".join(map(json.dumps, cases)) + "\n\n")
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "local_directory": str(tmp_path / "workers")}
    with LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster:
        command = [sys.executable, write(tmp_path, "judge_all.py", recipe), cluster.scheduler_address, "cases.jsonl"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    results = [json.loads(line) for line in done.stdout.splitlines()]
    assert results == [{"id": n, "verdict": "fail" if n % 3 else "pass"} for n in range(30)]
