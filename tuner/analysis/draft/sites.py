"""The objects of an example, grouped by the path that selects them."""

import re
from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from tuner.engine.display import show_path
from tuner.engine.values import Value

MAX_KEYS = 40  # an object with more is a table of names, not a record
MAX_KEY_LENGTH = 60
MAX_SAMPLES = 200
MAX_SITES = 100
DATA_KEY = re.compile(r"\d|\D{0,8}\d{3}|[0-9a-f]{8}-")  # an id or a date

Record = dict[str, Value]


class Site(NamedTuple):
    path: str
    values: list[Value]


def keys_of(records: list[Record]) -> list[str]:
    return list(dict.fromkeys(key for record in records for key in record))


def field_names(records: list[Record]) -> list[str]:
    """The keys that are fit to be written into a draft."""
    return [key for key in keys_of(records) if key.isprintable() and len(key) <= MAX_KEY_LENGTH][:MAX_KEYS]


def is_lookup(records: list[Record]) -> bool:
    """Whether the keys are data, which another right answer need not share."""
    keys = keys_of(records)
    return len(keys) > MAX_KEYS or (len(keys) > 1 and all(map(DATA_KEY.match, keys)))


def records_in(values: list[Value]) -> list[Record]:
    return [value for value in values if isinstance(value, dict)]


def words_of(key: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", key)]


def child_path(path: str, key: str) -> str:
    return path + show_path((key,))[1:]


def sites_of(examples: list[Value]) -> Iterator[Site]:
    """The outermost first."""
    waiting = deque([Site("$", examples)])
    for _ in range(MAX_SITES):
        if not waiting:
            return
        yield (site := waiting.popleft())
        records = records_in(site.values)
        items = (item for value in site.values if isinstance(value, list) for item in value)
        if is_lookup(records):
            items = (item for record in records for item in record.values())
            records = []
        below = [Site(f"{site.path}[*]", list(islice(items, MAX_SAMPLES)))]
        below += [Site(child_path(site.path, k), [r[k] for r in records if k in r]) for k in field_names(records)]
        waiting += [child for child in below if any(isinstance(value, dict | list) for value in child.values)]
