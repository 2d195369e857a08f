"""Which characters make words, in scripts with and without spaces."""

import re
from unicodedata import category

# Han and kana. Hangul is left out, because Korean is written with spaces.
CJK = r"\u3005-\u3007\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\uff66-\uff9f\U00020000-\U000323af"
WORD_CHARACTER = rf"[^\W{CJK}]"


def joins_words(character: str) -> bool:
    """Tell whether a character continues a word that stands next to it. The empty text does not."""
    if character.isascii():
        return character.isalnum() or character == "_"
    return bool(re.match(WORD_CHARACTER, character)) or category(character) in ("Mn", "Mc")
