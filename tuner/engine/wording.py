"""A text as words. A word runs between white space; a Chinese or Japanese character is one."""

import re
from itertools import pairwise

from tuner.engine.letters import CJK

WORD = rf"[{CJK}]|[^\s{CJK}]+"


def words_of(text: str) -> list[str]:
    return text.split() if text.isascii() else re.findall(WORD, text)


def bare_word(word: str) -> str:
    """A word without its case and the marks around it, for looking it up."""
    return word.casefold().strip("\"'“”‘’()[],.;:!?")


def without_words(text: str, unwanted: frozenset[str]) -> str:
    """Delete the words whose bare form is unwanted; the rest keep the white space between them."""
    parts = re.split(f"({WORD})", text)
    kept = [index for index in range(1, len(parts), 2) if bare_word(parts[index]) not in unwanted]
    if len(kept) == len(parts) // 2:
        return text
    # Two words that were apart must not be joined, as 5年3 would be.
    rest = "".join((parts[i - 1] or " " * (i - before > 2)) + parts[i] for before, i in pairwise(kept))
    return parts[0] + parts[kept[0]] + rest + parts[-1] if kept else ""
