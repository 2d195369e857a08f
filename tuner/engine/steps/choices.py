"""The answer to a multiple-choice question."""

import re

from tuner.engine.catalogue import Example, step
from tuner.engine.letters import WORD_CHARACTER

AFTER_OPTION = "(?:is|was|because|since|as|and|or|but|which|with|for|seems)"
# A and I before a word are English, and so is a small letter that does not end its phrase.
OPTION_LETTER = (
    rf"(?<!{WORD_CHARACTER})(?:[B-HJ]|[AI](?! (?!{AFTER_OPTION}\b)(?:[a-z\d]|[A-Z][a-z]))"
    rf"|[a-j](?=[.,;:!)\]]|\n|$| (?:or|and|because)\b))(?!{WORD_CHARACTER}|[+#]|['’.-]\w)"
)
OPTION_LEAD = r"(?:(?i:option|choice|letter) )?[(\[\"'“（]?"
ANSWER_CUE = (
    r"(?i:\b(?:answer|(?:correct|right|best|my) (?:option|choice))(?: (?:is|would be|must be|should be))?"
    r"|\b(?:choose|pick|select|go with)|答案[是为]?|选择?)"
)
STATED_CHOICE = (
    rf"(?:{ANSWER_CUE}[\s:：=–—-]{{0,9}}(?i:(?:clearly|definitely|therefore|actually) )?|\\boxed\{{)"
    rf"{OPTION_LEAD}({OPTION_LETTER})"
    rf"|({OPTION_LETTER})[)\]]? is (?:the )?(?:correct|right|best|answer)\b"
)
MARKED_CHOICE = rf"(?m)(?:(?i:\b(?:option|choice|it['’]s|it is) )|[(（]|^ ?(?=\w[).:]))({OPTION_LETTER})"
DENIAL = r"(?i)\b(?:not|never|neither|nor|cannot|wrong|incorrect|false|eliminate|except|if|whether)\b|n['’]t\b|不"
HEDGE = (
    rf"(?:[)\]]?(?: ?(?:[,/&、和或]|and\b))* ?|[^\n]{{0,60}}?\n?(?i:\b(?:or|maybe|perhaps|possibly|(?:could|might|may)"
    rf"(?: also)? be)\b|或者?),? ?){OPTION_LEAD}({OPTION_LETTER})(?![)\]]? is (?:wrong|incorrect|not))"
)
CORRECTION = r"(?i)\b(?:final|actually|wait|no|correction|however|but|instead|reflection|mistake|sorry)\b"


def is_hedged(text: str, match: re.Match[str]) -> bool:
    """Tell whether another letter is offered next to the one that a match found."""
    letter, (start, end) = match[match.lastindex or 0], match.span(match.lastindex or 0)
    other = re.match(HEDGE, text[end : end + 100])
    earlier = re.search(rf"{OPTION_LETTER}\)? ?(?:or|and|/) ?{OPTION_LEAD}$", text[max(0, start - 20) : start])
    return bool(earlier or (other and other[1].upper() != letter.upper()))


def stated_choices(text: str) -> list[str]:
    """The letters that a text calls its answer, since it last corrected itself. A hedge counts as an empty one."""
    letters: list[str] = []
    position = 0
    for match in re.finditer(STATED_CHOICE, text):
        clause = re.split(r"[.,;:!?\n。，]", text[max(0, match.start() - 40) : match.start()])[-1]
        if re.search(DENIAL, clause) or re.match(
            r"\)? is (?:wrong|incorrect|not)", text[match.end() : match.end() + 20]
        ):
            continue
        if re.search(CORRECTION, text[position : match.start()]):
            letters.clear()
        letters.append("" if is_hedged(text, match) else (match[1] or match[2]).upper())
        position = match.end()
    return letters


def marked_choices(text: str) -> list[str]:
    """The letters that a text writes as options, such as (B), where it rejects none of them."""
    # After a label comes the option's own wording, which may hold a "not".
    labelled = re.match(rf"\(?{OPTION_LETTER}[).:](?! (?:is|was|can|does|would))", text)
    if not labelled and re.search(DENIAL, text):
        return []
    return ["" if is_hedged(text, match) else match[1].upper() for match in re.finditer(MARKED_CHOICE, text)]


@step(
    risk="careful",
    role="require",
    rescues=Example("A whale breathes air, so the answer is **(C)**.", "C"),
    admits=Example("Answer: B. On second thought, the last one fits better.", "B"),
)
def choice_letter(text: str) -> str | None:
    """Keep the one option letter, A to J, that a text gives as its answer; a hedge gives none."""
    plain = re.sub(r"\\(?:text|math)(?:bf|rm)?\{|\\[()]|[*_`$]", "", text).strip()
    if alone := re.fullmatch(r"[(\[\"'“（]?([A-Za-z])[.)\]}\"'”）。!]{0,3}", plain):
        return alone[1].upper()
    letters = set(stated_choices(plain) or marked_choices(plain))
    return (letters.pop() or None) if len(letters) == 1 else None
