"""The tools that a transcript calls, in the message formats of Anthropic, OpenAI, Claude Code and Inspect."""

from collections.abc import Iterator

from tuner.engine.catalogue import check_type
from tuner.engine.errors import Unfit
from tuner.engine.pair import Pair
from tuner.engine.report import Failure
from tuner.engine.values import Value, kind_of

CALL_TYPES = ("tool_use", "server_tool_use", "mcp_tool_use", "function_call", "custom_tool_call")


def objects_in(value: Value) -> list[dict[str, Value]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def calls_in(entry: dict[str, Value]) -> Iterator[Value]:
    """The names in one entry. Only the assistant calls tools: what a user or a tool says is just text."""
    if entry.get("type") == "assistant" and isinstance(entry.get("message"), dict):
        entry = {"role": "assistant", **entry["message"]}
    if entry.get("role") == "assistant":
        yield from (block.get("name") for block in objects_in(entry.get("content")) if block.get("type") in CALL_TYPES)
        for call in objects_in(entry.get("tool_calls")):
            called = call.get("function") or call.get("custom") or call
            yield called.get("name") if isinstance(called, dict) else called
    elif "role" not in entry and entry.get("type", CALL_TYPES[0]) in CALL_TYPES:  # a plain list of calls
        yield entry.get("name")


def names_called(transcript: Value) -> list[str]:
    if isinstance(transcript, dict):
        transcript = transcript.get("messages", [transcript] if "role" in transcript else None)
    known = {"role", "type", "name"}
    if not isinstance(transcript, list) or (
        transcript and not any(known & entry.keys() for entry in objects_in(transcript))
    ):
        raise Unfit("expected a transcript: a list of messages or calls, or an object with `messages`")
    names = (name for entry in objects_in(transcript) for name in calls_in(entry))
    return list(dict.fromkeys(name for name in names if isinstance(name, str)))


def names_wanted(golden: Value) -> list[str]:
    names = [golden] if isinstance(golden, str) else golden
    if not isinstance(names, list | dict):
        raise Unfit(f"the tools must be a list of names, and are {kind_of(golden)}")
    if isinstance(names, dict) or not all(isinstance(name, str) for name in names):
        names = names_called(golden)
    if not names:
        raise Unfit("there is nothing to look for: no tool is named")
    return names


def tools_not_called(pair: Pair) -> Iterator[Failure]:
    called = names_called(pair.actual)
    for name in names_wanted(pair.expected):
        if name in called:
            yield Failure(pair.location, "calls a tool that it must not", actual=name)


@check_type(
    "tools_called",
    compares=True,
    negated=tools_not_called,
    value_key="tools",
    otherwise="warn",
    options={"tools": "the names of the tools; by default the golden's"},
)
def tools_called(pair: Pair) -> Iterator[Failure]:
    """A transcript calls each of the tools, in any order. It only warns unless `otherwise` is set."""
    called = names_called(pair.actual)
    for name in names_wanted(pair.expected):
        if name not in called:
            yield Failure(pair.location, "a tool was not called", name, called)
