"""Where a log's labels are kept. The workbench watches that file, and need not import the readers to name it."""

from pathlib import Path


def labels_path(log: Path) -> Path:
    return log.parent / f"{log.name}.labels.jsonl"
