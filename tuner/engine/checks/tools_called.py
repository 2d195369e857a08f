"""The tools that a transcript calls, in the message formats of Anthropic, OpenAI, Claude Code and Inspect."""

from collections.abc import Iterator

from tuner.engine.catalogue import check_type
from tuner.engine.errors import Unfit
from tuner.engine.pair import Pair
from tuner.engine.report import Failure
from tuner.engine.values import Value, kind_of

ROLES = ("system", "developer", "user", "human", "assistant", "tool", "function")
CALL_TYPES = ("tool_use", "server_tool_use", "mcp_tool_use", "function_call", "custom_tool_call")


def objects_in(value: Value) -> list[dict[str, Value]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def calls_in(entry: dict[str, Value]) -> Iterator[Value]:
    """The names in one entry. Only the assistant calls tools: what a user or a tool says is just text."""
    if entry.get("type") == "assistant" and isinstance(entry.get("message"), dict):
        entry = {"role": "assistant", **entry["message"]}
    if entry.get("role") == "assistant":
        yield from (block.get("name") for block in objects_in(entry.get("content")) if block.get("type") in CALL_TYPES)
        yield from map(name_called, objects_in(entry.get("tool_calls")) + objects_in([entry.get("function_call")]))
    elif is_bare_call(entry):
        yield name_called(entry)


def name_called(call: dict[str, Value]) -> Value:
    called = call.get("function") or call.get("custom") or call
    return called.get("name") if isinstance(called, dict) else called


def is_bare_call(entry: dict[str, Value]) -> bool:
    """An item of a plain list of calls. A tool's definition and its result have a name too."""
    inner = entry.get("function") or entry.get("custom")
    body = inner if isinstance(inner, dict) else entry
    if "role" in entry or entry.get("type", "function") not in (*CALL_TYPES, "function", "custom"):
        return False
    other = {"input_schema", "inputSchema", "description", "tool_call_id", "tool_use_id"} & body.keys()
    return bool(name_called(entry)) and (not other or bool({"arguments", "input", "args"} & body.keys()))


def is_known(entry: dict[str, Value]) -> bool:
    return "role" in entry or entry.get("type") in ("user", "assistant") or is_bare_call(entry)


def names_called(transcript: Value) -> list[str]:
    if isinstance(transcript, dict):
        is_message = "role" in transcript or "message" in transcript
        transcript = transcript.get("messages", [transcript] if is_message else None)
    if not isinstance(transcript, list) or (transcript and not any(map(is_known, objects_in(transcript)))):
        raise Unfit("expected a transcript: a list of messages or calls, or an object with `messages`")
    for entry in objects_in(transcript):  # calls in another format would go unseen, and `negate` would hold
        blocks = objects_in(entry.get("content"))
        if entry.get("role", "user") not in ROLES or "parts" in entry or any("type" not in one for one in blocks):
            raise Unfit("the transcript is not in the format of Anthropic, OpenAI, Claude Code or Inspect")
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
