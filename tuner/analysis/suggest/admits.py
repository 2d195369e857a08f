"""A wrong answer that a step would let through: made from the golden where judging confirms one."""

import re
from collections.abc import Callable
from decimal import Decimal

from tuner.analysis.suggest.guards import currencies
from tuner.config.spec import StepSpec
from tuner.engine.display import show, show_path, to_json
from tuner.engine.paths import replace_at
from tuner.engine.steps.patterns import MASKS
from tuner.engine.values import Location, Value, children_of, same, to_value

MAX_TRIES = 3
ODD_PARTS = {
    "uuid": "00000000-0000-0000-0000-000000000000",
    "timestamp": "1970-01-01 00:00:00",
    "duration": "99 hours",
    "temp_path": "/tmp/wrong-file",
    "address": "0x00000000",
}


def other_currency(value: Value, _: StepSpec) -> str:
    return ("£" if "€" in currencies(value) else "€") + re.sub(r"^[^\d.-]+", "", str(value).strip())


def at_the_margin(number: Decimal, step: StepSpec) -> Decimal:
    if step.name == "round":
        return number + Decimal(4).scaleb(-step.arguments.get("places", 0) - 1)
    return number + Decimal(step.arguments.get("abs_") or step.arguments["rel"] * abs(number))


def without_indent(text: str, _: StepSpec) -> str:
    return re.sub(r"\n[ \t]+", "\n", text) if re.search(r"\n[ \t]", text) else re.sub(r"\n(?=.)", " ", text)


def with_other_masked_part(text: str, step: StepSpec) -> str:
    for what in step.arguments.get("what") or ():
        text = re.sub(MASKS[what], ODD_PARTS.get(what, r"\g<0>"), text)
    return text


SCALAR = (str, Decimal)
# For each step, the values from which it can make a wrong answer, and how.
FORGERS: dict[str, tuple[type | tuple[type, ...], Callable[[Value, StepSpec], Value]]] = {
    "mask": (str, with_other_masked_part),
    "collapse_whitespace": (str, without_indent),
    "trim_punctuation": (str, lambda text, _: f"{text.strip()}??"),
    "punctuation_to_space": (str, lambda text, _: text.replace(" ", "? ", 1)),
    "strip_punctuation": (str, lambda text, _: f"-{text}"),
    "strip_parentheses": (str, lambda text, _: f"{text.strip()} (not really)"),
    "remove_whitespace": (str, lambda text, _: f"{text[:1]} {text[1:]}"),
    "sort_lines": (str, lambda text, _: "\n".join(text.strip().split("\n")[::-1]) + text[len(text.rstrip()) :]),
    "parse_number": (SCALAR, other_currency),
    "last_number": (SCALAR, lambda value, _: f"It is certainly not {str(value).strip()}"),
    "extract": (SCALAR, lambda value, _: f"I doubt that the answer is {str(value).strip()}"),
    "boxed": (SCALAR, lambda value, _: rf"It cannot be \boxed{{{str(value).strip()}}}"),
    "choice_letter": (str, lambda text, _: f"Answer: {text.strip()}. No, the other one."),
    "extract_json": ((list, dict), lambda value, _: f"This would be wrong: {to_json(value)}"),
    "round": (Decimal, at_the_margin),
    "tolerance": (Decimal, at_the_margin),
    "drop_nulls": (dict, lambda members, _: members | {"deleted": None}),
    "sort": (list, lambda items, _: items[::-1]),
    "dedupe": (list, lambda items, _: items + items[-1:]),
    "ignore_extra_keys": (dict, lambda members, _: members | {"error": "failed"}),
    "drop": (object, lambda *_: "anything"),
}


def nodes_from(at: Location, value: Value) -> list[tuple[Location, Value]]:
    return [(at, value), *(node for key, child in children_of(value) for node in nodes_from((*at, key), child))]


def with_node(value: Value, at: Location, node: Value) -> Value:
    return replace_at(value, [at], lambda _: node)


def forged(
    step: StepSpec, right: Value, starts: list[tuple[Location, Value]], slips_through: Callable[[Value], bool]
) -> str | None:
    """Spoil a right answer at one of the nodes that the step reaches, and say so if that slips through."""
    if step.name not in FORGERS:
        return None
    kinds, forge = FORGERS[step.name]
    reached = [found for node in starts[:MAX_TRIES] for found in nodes_from(*node) if isinstance(found[1], kinds)]
    finite = [(at, node) for at, node in reached if not isinstance(node, Decimal) or abs(node.adjusted()) < 300]
    for at, node in finite[:MAX_TRIES]:
        wrong = forge(node, step)
        if not same(wrong, node) and slips_through(with_node(right, at, wrong)):
            return f"{show(wrong, width=70)} for {show(node, width=50)}" + (f" at {show_path(at)}" if at else "")
    return None


def catalogue_example(step: StepSpec) -> str:
    example = step.kind.admits
    return f"{show(to_value(example.artifact))} for {show(to_value(example.golden))}, in other data"
