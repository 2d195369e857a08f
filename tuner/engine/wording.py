"""A text as words. A word runs between white space; a Chinese or Japanese character is one."""

import re
from functools import lru_cache
from itertools import pairwise

from tuner.engine.letters import CJK

WORD = rf"[{CJK}]|[^\s{CJK}]+"


def words_of(text: str) -> list[str]:
    return text.split() if text.isascii() else re.findall(WORD, text)


@lru_cache(maxsize=100_000)
def bare_word(word: str) -> str:
    """A word without its case and the marks around it, for looking it up."""
    return word.casefold().strip("\"'“”‘’()[],.;:!?")


def without_words(text: str, unwanted: frozenset[str]) -> str:
    """Delete the words whose bare form is unwanted; the rest keep the white space between them."""
    words = words_of(text)
    kept = [word for word in words if bare_word(word) not in unwanted]
    if len(kept) == len(words):
        return text
    if not kept or " ".join(words) == text:
        return " ".join(kept)
    parts = re.split(f"({WORD})", text)
    places = [index for index in range(1, len(parts), 2) if bare_word(parts[index]) not in unwanted]
    # Two words that were apart must not be joined, as 5年3 would be.
    rest = "".join((parts[i - 1] or " " * (i - before > 2)) + parts[i] for before, i in pairwise(places))
    return parts[0] + kept[0] + rest + parts[-1]
