"""Steps that turn JSON inside a text into its value."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tuner.engine.catalogue import Example, step
from tuner.engine.formats.json_values import JSON_STRING, parse_json_text
from tuner.engine.formats.syntax import PastLimit, Unparsable
from tuner.engine.values import Value

JSON_FENCE = r"^[ \t]*+(?:`{3,}+|~{3,}+)"
# What may be JSON, however badly written. Not so: {name}, [a link], the interval [0, 1) and a terminal's colours.
JSON_OPENING = r"""
    \{ \s*+ (?: ["'“‘\\{}\[/\#,] | \.\.\. | [\w$-]++ (?:[ ][\w$-]++)*+ \s*+ [:="] | \Z )
  | (?<!\x1b) \[ (?! [^\[\]{}"()\n]*+ \) ) \s*+ (?: ["'“‘\\{\[\]/\#,] | [\w.…+-]++ \s*+ (?: [,\]\[{] | // | \Z ) | \Z )
"""
FENCE_OR_JSON = re.compile(rf"{JSON_FENCE} [ \t]*+ (?P<label>[\w+-]*+) | (?={JSON_OPENING})", re.MULTILINE | re.VERBOSE)
JSON_NESTING = re.compile(
    rf"{JSON_STRING}|(?P<open>[\[{{])|(?P<close>[\]}}])|(?P<fence>{JSON_FENCE})", re.MULTILINE | re.DOTALL
)
CLOSING_FENCE = re.compile(r"\s*+(?:`{3,}+|~{3,}+|\Z)")
MEANT_AS_JSON = re.compile(r'\{\s*+(?:"|//|\Z)|\[\s*+(?:["{\[]|[-\d.]++\s*+,|\Z)')
MORE_MEMBERS = re.compile(r'\s*+,\s*+"[^"\n]{0,200}+"\s*+:')
STRAY_CLOSING = re.compile(r"[\s,]*+[\]}]")


class JsonSpan(NamedTuple):
    """A stretch of text from a bracket to its partner, or as far as it goes."""

    start: int
    end: int
    label: str | None  # of the fence that it opens
    fills_fence: bool


@step(
    risk="safe",
    reach="node",
    rescues=Example('{"city": "Oslo"}', {"city": "Oslo"}),
    admits=Example('["a", "b"]', ["a", "b"]),
)
def parse_json(value: Value) -> Value:
    """Turn a text that is a JSON object or array into its value."""
    text = value.removeprefix("\ufeff").strip() if isinstance(value, str) else ""
    try:
        return parse_json_text(text) if text.startswith(("{", "[")) else value
    except PastLimit:
        raise
    except Unparsable:
        return value


@step(
    risk="careful",
    reach="node",
    role="extract",
    rescues=Example('Here it is:\n```json\n{"total": 50}\n```', {"total": 50}),
    admits=Example('It is 48, so {"total": 50} would be wrong.', {"total": 50}),
)
def extract_json(value: Value) -> Value:
    """Take the JSON object or array out of a code fence or prose: a fence first, then an object, then the last."""
    if not isinstance(value, str):
        return value
    if (whole := parse_json(value)) is not value:
        return whole
    best, best_rank = value, (False, -1)
    for span in json_spans(value):
        text = value[span.start : span.end]
        found = value if is_json_fragment(value, span) else parse_json(text)
        if not isinstance(found, str):
            rank = (span.fills_fence, 2 if isinstance(found, dict) else 0)
        else:  # an answer that is broken still displaces the drafts and examples before it
            found, rank = value, broken_json_rank(text, span.label)
        if rank >= best_rank:
            best, best_rank = found, rank
    return best


def broken_json_rank(text: str, label: str | None) -> tuple[bool, int]:
    is_object = text.startswith("{")
    meant = bool(MEANT_AS_JSON.match(text))
    if label is not None and (label.lower().startswith("json") or (meant and not label)):
        return True, 2 if is_object or label else 0
    if meant:
        return False, 2 if is_object else 0
    return False, 1 if is_object and re.match(r"""\{\s*+['“‘\\]""", text) else -1


def is_json_fragment(text: str, span: JsonSpan) -> bool:
    """Tell from its neighbours whether a value is part of a larger one that lost a bracket."""
    before = text[max(0, span.start - 200) : span.start].rstrip()
    is_member = before.endswith((",", '":', "':")) and STRAY_CLOSING.match(text, span.end)
    return bool(is_member or MORE_MEMBERS.match(text, span.end))


def json_spans(text: str) -> Iterator[JsonSpan]:
    """Find the outermost bracketed stretches, in one pass. Nothing inside one is looked at again."""
    position, in_fence, label = 0, False, None
    while found := FENCE_OR_JSON.search(text, position):
        if found["label"] is not None:
            in_fence = bool(found["label"]) or not in_fence
            position, label = found.end(), found["label"] if in_fence else None
            continue
        if text[position : found.start()].strip():
            label = None
        position = json_span_end(text, found.start())
        closing = None if label is None else CLOSING_FENCE.match(text, position)
        yield JsonSpan(found.start(), position, label, bool(closing))
        if closing:
            position, in_fence = closing.end(), False
        label = None


def json_span_end(text: str, start: int) -> int:
    depth = 0
    for token in JSON_NESTING.finditer(text, start):
        if token.lastgroup == "fence":
            return token.start()
        depth += (token.lastgroup == "open") - (token.lastgroup == "close")
        if not depth:
            return token.end()
    return len(text)
