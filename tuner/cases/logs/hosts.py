"""Each harness's samples as the records of a case file."""

import ast
import json
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tuner.cases.fields import PYTHON_LIST
from tuner.engine.limits import MAX_BYTES

Row = dict[str, Any]  # `problem` says why the host has no answer
MAX_LOG_BYTES = 1 << 30


def verdict_of(scores: list[Any]) -> str | None:
    """Only scores that are all plainly right, or all plainly wrong, make a verdict."""
    if scores and all(score in ("C", 1) for score in scores):
        return "pass"
    return "fail" if scores and all(score in ("I", "N", 0) for score in scores) else None


def flat(prefix: str, members: Row | None) -> Row:
    return {f"{prefix}.{name}": value for name, value in (members or {}).items() if not name.startswith("_")}


def whole(path: Path) -> Any:
    if path.stat().st_size > MAX_LOG_BYTES:
        raise ValueError("it is larger than the size limit of 1 GiB")
    return json.loads(path.read_bytes())


def inspect_row(sample: Row) -> Row:
    messages, usage = sample.get("messages") or [], (sample.get("model_usage") or {}).values()
    question, target, seconds = sample["input"], sample.get("target"), sample.get("total_time")
    if isinstance(question, list):
        question = next((turn["content"] for turn in reversed(question) if turn["role"] == "user"), "")
    if isinstance(question, list):
        question = "\n".join(part["text"] for part in question if "text" in part)
    return {
        "id": f"{sample['id']}:{sample['epoch']}",
        "group": str(sample["id"]),
        "input": question,
        "artifact": (sample.get("output") or {}).get("completion"),
        "goldens" if target and isinstance(target, list) else "golden": target or None,
        "host_verdict": verdict_of([score["value"] for score in (sample.get("scores") or {}).values()]),
        "duration_ms": None if seconds is None else round(seconds * 1000),
        "tool_calls": sum(len(turn.get("tool_calls") or []) for turn in messages),
        "tool_errors": sum(turn["role"] == "tool" and bool(turn.get("error")) for turn in messages),
        "tokens_in": sum(model["input_tokens"] for model in usage) if usage else None,
        "tokens_out": sum(model["output_tokens"] for model in usage) if usage else None,
        "problem": (sample.get("error") or {}).get("message"),
    } | flat("metadata", sample.get("metadata"))


def inspect_json(path: Path) -> Iterator[Row]:
    return map(inspect_row, whole(path).get("samples") or [])


def unpacked(archive: zipfile.ZipFile, member: zipfile.ZipInfo, path: Path) -> bytes:
    import zstandard

    if member.file_size > MAX_BYTES:
        raise ValueError(f"a sample is larger than the size limit of {MAX_BYTES >> 20} MiB")
    if member.compress_type != 93:  # Zstandard, which `zipfile` lacks before Python 3.14
        return archive.open(member).read(member.file_size)
    with path.open("rb") as file:
        file.seek(member.header_offset + 26)  # the lengths of the name and the extra field, which the data follows
        file.seek(sum(int.from_bytes(file.read(2), "little") for _ in range(2)), 1)
        packed = file.read(min(member.compress_size, MAX_BYTES))
    try:
        return zstandard.ZstdDecompressor().stream_reader(packed, read_across_frames=True).read(member.file_size)
    except zstandard.ZstdError as error:
        raise ValueError(str(error)) from None


def inspect_archive(path: Path) -> Iterator[Row]:
    with zipfile.ZipFile(path) as archive:
        for name in sorted({name for name in archive.namelist() if name.startswith("samples/") and name[-1] != "/"}):
            yield inspect_row(json.loads(unpacked(archive, archive.getinfo(name), path)))


def promptfoo(path: Path) -> Iterator[Row]:
    for row in whole(path)["results"]["results"]:
        named = flat("vars", row.get("vars")) | flat("metadata", row["testCase"].get("metadata"))
        for number, part in enumerate((row.get("gradingResult") or {}).get("componentResults") or [], 1):
            written = (part.get("assertion") or {}).get("value")
            named[f"assert.{number}"] = (part.get("metadata") or {}).get("renderedAssertionValue", written)
        usage, name = row.get("tokenUsage") or {}, f"{row['testIdx']}:{row['promptIdx']}"
        yield {
            "id": name,
            "group": json.dumps([row["promptIdx"], row.get("vars")], sort_keys=True) if row.get("vars") else name,
            "input": row["prompt"]["raw"],
            "artifact": (row.get("response") or {}).get("output"),
            "golden": named.get("metadata.golden", named.get("vars.golden")),
            "host_verdict": verdict_of([row["success"]]),
            "duration_ms": row.get("latencyMs"),
            "tokens_in": usage.get("prompt"),
            "tokens_out": usage.get("completion"),
            "problem": row.get("failureReason") == 2 and (row.get("error") or "an error"),
        } | named


def lm_eval(path: Path) -> Iterator[Row]:
    with path.open(encoding="utf-8-sig") as file:
        for row in map(json.loads, filter(str.strip, file)):
            answer, target, name = row["resps"][0][0], row["target"], f"{row['doc_id']}:{row.get('filter', 'none')}"
            if not isinstance(answer, str):
                raise ValueError("a multiple-choice task logs likelihoods, not answers; use a generate_until task")
            is_list = isinstance(target, str) and PYTHON_LIST.fullmatch(target)
            yield {
                "id": name,
                "group": str(row["doc_id"]),
                "input": row["arguments"]["gen_args_0"]["arg_0"],
                "artifact": answer,
                "goldens" if is_list else "golden": ast.literal_eval(target) if is_list else target,
                "host_verdict": verdict_of([row[metric] for metric in row.get("metrics", [])]),
                "filtered": row["filtered_resps"][0],
            } | flat("doc", row["doc"])
