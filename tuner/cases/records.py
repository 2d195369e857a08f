"""What the reader of every format yields, and its lines."""

import re
from collections.abc import Iterator
from functools import partial
from typing import TextIO

from tuner.engine.limits import MAX_BYTES
from tuner.engine.values import Value

Record = tuple[int, dict[str, Value] | str]  # the line on which it starts, and its members or why it has none

TOO_LONG = f"it is larger than the size limit of {MAX_BYTES >> 20} MiB"
NOT_UTF8 = "it is not UTF-8 text: save the file as UTF-8"
UNDECODED = re.compile("[\udc80-\udcff]")  # a file is read with `surrogateescape`


def bounded_lines(file: TextIO) -> Iterator[str]:
    """The lines with their ends. One past the size limit is empty."""
    lines = iter(partial(file.readline, MAX_BYTES), "")
    for line in lines:
        if len(line) < MAX_BYTES:
            yield line
            continue
        while len(line) == MAX_BYTES and line[-1] not in "\r\n":
            line = next(lines, "")
        yield ""


def members_of(value: Value) -> dict[str, Value] | str:
    return value if isinstance(value, dict) else 'a case is an object, such as {"artifact": "a", "golden": "a"}'
