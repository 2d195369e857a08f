"""The verifiers that a user can pick from."""

import os
import re
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from tuner.config.bundled import bundled_verifiers, is_bundled

DEPTH, MOST_FOLDERS, MOST_FILES = 2, 200, 200
YAML = (".yaml", ".yml")
SKIPPED = {"node_modules", "site-packages", "venv", "__pycache__"}
VERIFIER_KEY = re.compile(r"^\ufeff?(normalize|goldens?|artifact):|^\ufeff?checks:\s*(#.*\s*)*[-\[]", re.MULTILINE)


class Entry(NamedTuple):
    name: str
    path: Path
    description: str  # the comment on the first line


def head_of(path: Path) -> str:
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            return file.read(4096)
    except OSError:
        return ""


def is_verifier(path: Path) -> bool:
    return path.suffix.lower() in YAML and path.is_file() and bool(VERIFIER_KEY.search(head_of(path)))


def entry(name: str, path: Path) -> Entry:
    first = head_of(path).partition("\n")[0]
    return Entry(name, path, first.lstrip("# ") if first.startswith("#") else "")


def samples() -> list[Entry]:
    return [entry(name, path) for name, path in bundled_verifiers().items()]


def nearby(folder: Path) -> list[Entry]:
    """The YAML files in a folder, and a little below it, that look like verifiers."""
    found = []
    for root, folders, files in islice(os.walk(folder), MOST_FOLDERS):
        deep = len(Path(root).relative_to(folder).parts) >= DEPTH
        folders[:] = [] if deep else sorted(name for name in folders if name[0] != "." and name not in SKIPPED)
        paths = [Path(root, name) for name in sorted(files) if name.lower().endswith(YAML)][:MOST_FILES]
        found += [path for path in paths if is_verifier(path) and not is_bundled(path)]
    return [entry(path.relative_to(folder).as_posix(), path) for path in found]
