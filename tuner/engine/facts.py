"""The numbers, dates, times and ids in a text, each with keys under which another spelling of it can be found."""

import re
from collections.abc import Hashable, Iterator
from datetime import date, datetime
from typing import NamedTuple

from tuner.engine.dates import read_date
from tuner.engine.numbers import numeral_spans, read_number

FACT_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?"
FACT = rf"""(?ax) (?<![A-Za-z\d]) (?:
    (?P<day> \d{{4}}[-/]\d\d?[-/]\d\d? | \d\d?/\d\d?/\d{{4}} | \d{{4}}\ ?年\ ?\d\d?\ ?月\ ?\d\d?\ ?日
           | {FACT_MONTH}\ \d\d?(?:st|nd|rd|th)?,?\ \d{{4}} | \d\d?(?:st|nd|rd|th)?\ {FACT_MONTH},?\ \d{{4}} )
    (?!\d|-\w)
    (?: (?:T|,?\ (?:at\ )?) (?P<at>CLOCK) (?P<zone>Z\b|\ UTC\b|[-+]\d\d:?\d\d\b)? )?
  | (?P<yearless> {FACT_MONTH}\ \d\d?(?:st|nd|rd|th)?\b | \d\d?(?:st|nd|rd|th)?\ {FACT_MONTH}(?![a-z]) )
  | (?P<clock>CLOCK) Z?
  | (?P<number> (?:\d++[.,]){{0,6}}\d++ (?:[eE][-+]?\d{{1,4}})? (?:-?[A-Za-z]++|-[\d.,]*\d)? (?![\w]|[-.]\w) )
  | (?P<id> [A-Za-z\d]++ (?:[-_.][A-Za-z\d]++)*+ ) )""".replace(
    "CLOCK", r"\d\d?:\d\d(?::\d\d(?:\.\d++)?)?(?!\d)(?:\ ?[AaPp][Mm]\b)?"
)
LIST_MARK = r"(?m)^[ \t]*+\d\d?[.)](?=\s)"


class Fact(NamedTuple):
    written: str
    keys: list[Hashable]  # it is found if a source offers one of these
    offers: list[Hashable]  # the coarser facts that it also states


def clock_parts(text: str) -> tuple[int, ...]:
    """Hour and minute, and the second where it is written."""
    hour, *rest = map(int, re.findall(r"\d+", text.partition(".")[0]))
    half = text[-2:].lower()
    return (hour % 12 + 12 * (half == "pm") if half in ("am", "pm") else hour, *rest)


def dated_fact(match: re.Match[str]) -> Fact:
    day: Hashable = read_date(match["day"]) or match["day"]
    offers: list[Hashable] = [day, *([day.year, ("day", day.month, day.day)] if isinstance(day, date) else [])]
    if not match["at"]:
        return Fact(match[0], [day], offers)
    clock = clock_parts(match["at"])
    offers += [clock, clock[:2], (day, clock), (day, clock[:2])]
    instant = match["zone"] and isinstance(day, date) and read_date(f"{day} {match['at']}{match['zone']}")
    if not isinstance(instant, datetime):
        return Fact(match[0], [(day, clock)], [*offers, ("unzoned", day, clock), ("unzoned", day, clock[:2])])
    second, minute = instant.replace(microsecond=0), ("minute", instant.replace(second=0, microsecond=0))
    return Fact(match[0], [second if clock[2:] else minute, ("unzoned", day, clock)], [*offers, second, minute])


def facts_in(text: str) -> Iterator[Fact]:
    rest = list(text := re.sub(LIST_MARK, "", text))
    for match in re.finditer(FACT, text):
        written = match[0]
        if match["number"] or not any(map(str.isdigit, written)):
            continue
        rest[match.start() : match.end()] = " " * len(written)
        if match["day"]:
            yield dated_fact(match)
        elif match["yearless"] and isinstance(day := read_date(f"{written} 2000"), date):
            yield Fact(written, [("day", day.month, day.day)], [("day", day.month, day.day)])
        elif match["clock"]:
            yield Fact(written, [clock := clock_parts(match["clock"])], [clock, clock[:2]])
        else:
            yield Fact(written, [written], [written])
    text = "".join(rest)
    for start, end in numeral_spans(text):
        number = read_number(written := text[start:end])
        yield Fact(written, [written if number is None else number], [written if number is None else number])
