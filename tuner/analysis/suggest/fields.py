"""Fields: places in a value that stand for the same thing in every record."""

from collections.abc import Iterator

from tuner.engine.display import show_path
from tuner.engine.values import Location, Value, children_of

Field = tuple[str | None, ...]  # None is every item of a list, or every member of an object


def field_of(location: Location) -> Field:
    return tuple(part if isinstance(part, str) else None for part in location)


def path_of(field: Field) -> str:
    return "$" + "".join("[*]" if key is None else show_path((key,))[1:] for key in field)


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
