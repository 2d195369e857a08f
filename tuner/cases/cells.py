"""Text in the cells of a CSV file, which a spreadsheet must not run."""

import re

from tuner.engine.display import to_json
from tuner.engine.values import Value

# An answer may well start with an apostrophe. With a word joiner after it, the reader knows that it is ours.
GUARD = "'\u2060"
FORMULA = re.compile(rf"(?!-[0-9]+(?:\.[0-9]+)?\Z)\s*+[=+\-@＝＋－＠]|[\t\r]|{GUARD}")


def cell_of(value: Value, delimiter: str = ",", guard: str = GUARD) -> str:
    text = "" if value is None else value if isinstance(value, str) else to_json(value)
    text = guard + text if FORMULA.match(text) else text
    # Any separator is quoted, since a spreadsheet may split at another than ours.
    quoted = delimiter in text or re.search(r'[",;\t\r\n]', text)
    return '"' + text.replace('"', '""') + '"' if quoted else text
