"""Numbers as people write them, alone and in prose."""

import re
from collections.abc import Iterator
from decimal import ROUND_HALF_EVEN, Context, Decimal
from fractions import Fraction
from functools import cache
from typing import NamedTuple
from unicodedata import normalize

from tuner.engine.letters import joins_words
from tuner.engine.limits import MAX_DIGITS

MINUS_SIGNS = "-−–－"
CURRENCY_SIGNS = "$£¥฿₡₦₩₪₫€₱₴₸₹₺₼₽₿＄￡￥￦"
CURRENCY = rf"(?:(?:US|CA?|AU?|NZ|HK|NT|MX|SG?|R|\\)\$|[{CURRENCY_SIGNS}])"
GROUP_MARK = r"(?:['’\xa0\u2009\u202f]|\{,\}|,?\\[,!])"
VULGAR_FRACTION = "[¼-¾⅐-⅞]"
TEX_GROUP = r"\{(?:[^{}]|\{[^{}]{0,60}\}){0,60}+\}"
# Digits and all that binds them into one thing: a number, or else a power, a root, a time or a version.
NUMERAL = rf"""(?x)(?=[\d.\\√^¼-¾⅐-⅞])(?:
    (?: (?:\d{{1,20}}\ ?)?(?: \\[dt]?frac\ ?(?:{TEX_GROUP}|\d)\ ?(?:{TEX_GROUP}|\d) | {VULGAR_FRACTION} )
      | (?:\\sqrt(?:\[\d\])?|√|\^)\ ?(?:{TEX_GROUP}|\([^()]{{1,60}}\)|[-−]?\d++(?:\.\d++)?)
      | \d{{4}}-\d\d-\d\d(?!\d)
      | (?:\d{{1,20}}\ (?=\d{{1,3}}[/⁄]\d) | (?<![A-Za-z\d.)\]])\.)?
        \d++(?:(?:[.,:/⁄．]|{GROUP_MARK}(?=\d{{3}})|[eE][-+−]?|\ ?[/⁄]\ ?[-−]?|\*\*-?|\ \*\*\ )\d++)*+ )
    (?: \ ?\^(?!\{{?\\circ)\ ?(?:{TEX_GROUP}|\([^()]{{1,60}}\)|[-−]?\w++(?:\.\d++)?)
      | [⁰¹²³⁴-⁹⁺⁻ⁿ]++ | \\pi\b | π | \ ?/\ ?(?:[abnxyz]\b|[(\\√π]) )*+ )"""
FRACTION_BAR = r"(?:(?<=\S)/|(?:(?<=\b[a-z])|(?<=[)}])) / ?)-?$"
UNIT_BEFORE_POWER = r"(?<![A-Za-z])(?:[mck]?m|ft|in|yd|mi|s|units?)\}?$"


class FoundNumber(NamedTuple):
    """A number in a text. Its span holds its sign, and a currency sign only where that follows a minus."""

    start: int
    end: int
    value: Decimal


@cache
def number_grammar(decimal: str) -> re.Pattern[str]:
    mark = rf"(?:,|{GROUP_MARK})" if decimal == "." else rf"(?:[. ]|{GROUP_MARK})"
    point, sign, whole = re.escape(decimal), f"[{MINUS_SIGNS}+]", "(?:0|[1-9][0-9]{0,99})"
    grouped = rf"[1-9][0-9]{{0,2}}(?:{mark}[0-9]{{3}})+|[1-9][0-9]?(?:{mark}[0-9]{{2}})+{mark}[0-9]{{3}}"
    return re.compile(
        rf"(?P<sign>{sign})?(?:(?P<before>{CURRENCY})\s?(?(sign)|(?P<late>{sign})?))?"
        rf"(?:(?={point}?[0-9])(?P<whole>{grouped}|0|[1-9][0-9]*+|)(?:{point}(?P<part>[0-9]++))?"
        rf"(?:[eE](?P<power>[-+−]?[0-9]{{1,5}}))?"
        rf"|(?:(?P<mixed>{whole}) )?(?P<top>{whole}) ?[/⁄] ?(?P<bottom>{whole}))"
        rf"(?:\s?(?P<after>{CURRENCY}))?[.。]?"
    )


def match_number(text: str, decimal: str) -> re.Match[str] | None:
    if len(text := text.strip()) > MAX_DIGITS:
        return None
    if "frac" in text:
        tex = r" ?\\[dt]?frac ?(?:\{(-?[0-9]+)\}|([0-9])) ?(?:\{([0-9]+)\}|([0-9]))(?![0-9])"
        text = re.sub(tex, r" \1\2/\3\4", text, count=1)
        text = re.sub(r"(?<![0-9]) ", "", text)
    elif not text.isascii():
        text = re.sub(f" ?({VULGAR_FRACTION})(?![0-9])", lambda m: " " + normalize("NFKC", m[1]), text, count=1)
        text = re.sub(f"^([{MINUS_SIGNS}]?) ", r"\1", text)
    match = number_grammar(decimal).fullmatch(text)
    return None if match and match["before"] and match["after"] not in (None, match["before"]) else match


def fraction_value(whole: int, top: int, bottom: int) -> Decimal | None:
    """Divide exactly where the digits end. Where they never do, equal fractions still get equal digits."""
    if not bottom or (whole and top >= bottom):
        return None
    top, bottom = (whole + Fraction(top, bottom)).as_integer_ratio()
    digits = 40 + len(str(top)) + bottom.bit_length()
    return Context(digits, ROUND_HALF_EVEN, -MAX_DIGITS, MAX_DIGITS, traps=[]).divide(top, bottom)


def read_number(text: str, decimal: str = ".") -> Decimal | None:
    """Read a text that is one number. Leading zeros make a code, and a percent sign or a unit is part of the answer."""
    if not (match := match_number(text, decimal)):
        return None
    if match["top"]:
        value = fraction_value(int(match["mixed"] or 0), int(match["top"]), int(match["bottom"]))
    else:
        power = int((match["power"] or "0").replace("−", "-"))
        whole = re.sub("[^0-9]", "", match["whole"])
        value = Decimal(f"0{whole}.{match['part'] or ''}e{power}") if abs(power) <= MAX_DIGITS else None
    return value.copy_negate() if value and (match["sign"] or match["late"] or "+") != "+" else value


def currency_of(text: str) -> str | None:
    """The currency sign that `read_number` would drop, with either decimal mark."""
    match = match_number(text, ".") or match_number(text, ",")
    sign = match and (match["before"] or match["after"])
    return normalize("NFKC", sign).lstrip("\\") if sign else None


def signed_start(text: str, start: int) -> int:
    """Move a numeral's start back over its sign. The dash of `10-20` or `F-16` is none."""
    at = start - 1
    if at > 1 and text[at] in " \xa0\u202f" and text[at - 1] in CURRENCY_SIGNS:
        at -= 1
    if at > 0 and text[at] in CURRENCY_SIGNS:
        at -= 2 if at > 1 and text[at - 1] == "\\" else 1
    if at < 0 or text[at] not in MINUS_SIGNS + "±":
        return start
    before = text[at - 1 : at] if at else ""
    return start if before and text[at] != "±" and (joins_words(before) or before in ")]%°-") else at


def numeral_spans(text: str) -> Iterator[tuple[int, int]]:
    """Find all that is written in digits, whether or not it reads as a number: `2^10` and `1.2.3` are one span each."""
    for match in re.finditer(NUMERAL, text):
        (start, end), numeral = match.span(), match[0]
        before = text[max(0, start - 8) : start]
        if numeral[0] == "^":
            if not (re.search(UNIT_BEFORE_POWER, before) or "circ" in numeral):  # 5 m^2 and 90^{\circ} are units
                yield start, end
        elif "/" in before and (bar := re.search(FRACTION_BAR, before)):  # the lower half of x/2
            yield start - len(bar[0]), end
        elif numeral.count(",") > 1 and not re.search(r",\d{3}(?!\d)", numeral):  # the list 1,2,3
            for item in re.finditer("[^,]+", numeral):
                yield signed_start(text, start + item.start()), start + item.end()
        elif not (numeral[0].isdigit() and joins_words(before[-1:]) and before[-1] != "_"):  # not the 2 of H2O
            yield signed_start(text, start), end


def find_numbers(text: str) -> Iterator[FoundNumber]:
    """Find the numbers in prose. A unit may follow directly, as in `5kg`."""
    for start, end in numeral_spans(text):
        if (value := read_number(text[start:end])) is not None:
            yield FoundNumber(start, end, value)
