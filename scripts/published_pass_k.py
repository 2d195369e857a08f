"""Check that `tuner stats` gives tau-bench's published pass^k on the labels of its airline runs, in the given file."""

import json
import subprocess
import sys
from pathlib import Path

PUBLISHED = [0.420, 0.273, 0.220, 0.200]

cases = map(json.loads, Path(sys.argv[1]).read_text(encoding="utf-8").splitlines())
rows = "".join(json.dumps({"id": c["id"], "group": c["group"], "verdict": c["label"]}) + "\n" for c in cases)
stats = subprocess.check_output([sys.executable, "-m", "tuner", "stats", "/dev/stdin", "--json"], input=rows.encode())
found = [round(share, 3) for share in json.loads(stats)["pass_all_k"].values()]
print(f"pass^1 to pass^4: {found}, published: {PUBLISHED}")
sys.exit(found != PUBLISHED)
