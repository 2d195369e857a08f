"""Fields: places in a value that stand for the same thing in every record."""

import re
from collections.abc import Iterator

from tuner.engine.display import to_json
from tuner.engine.values import Location, Value, children_of

Field = tuple[str | None, ...]  # None is every item of a list, or every member of an object


def field_of(location: Location) -> Field:
    return tuple(part if isinstance(part, str) else None for part in location)


def segment_of(key: str | None) -> str:
    if key is None or re.search("[\ud800-\udfff]", key):  # no path can name half a character
        return "[*]"
    return f".{key}" if key.isidentifier() and key.isprintable() else f"[{to_json(key)}]"


def path_of(field: Field) -> str:
    return "$" + "".join(map(segment_of, field))


def name_of_field(field: Field) -> str:
    return next((key for key in reversed(field) if key is not None), "")


def scalars_of(value: Value, field: Field = ()) -> Iterator[tuple[Field, Value]]:
    """Every value that is neither list nor object, with its field."""
    if not isinstance(value, list | dict):
        yield field, value
    for key, child in children_of(value):
        yield from scalars_of(child, (*field, key if isinstance(key, str) else None))


def covers(pattern: Field, field: Field) -> bool:
    """Tell whether a field lies at or below a pattern."""
    return len(pattern) <= len(field) and all(key in (None, other) for key, other in zip(pattern, field, strict=False))


def common_pattern(fields: list[Field]) -> Field:
    """The longest pattern that covers them all."""
    return tuple(keys[0] if len(set(keys)) == 1 else None for keys in zip(*fields, strict=False))
