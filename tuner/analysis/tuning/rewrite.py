"""Write a tuned verifier into the user's text. What the search did not touch stays, and no comment is lost."""

import re
from collections.abc import Callable, Mapping
from functools import partial

import yaml

from tuner.config.edits import add_step
from tuner.config.positions import Address, line_of, lines_of
from tuner.config.splice import remove_key, set_key
from tuner.config.yaml_text import block
from tuner.engine.errors import TunerError, Unfit
from tuner.engine.formats.yaml_values import parse_yaml
from tuner.engine.values import Value, same

# What an earlier tuning wrote is outdated by this one.
OWN_COMMENT = re.compile(r"# ((lossy: )?rescued [\d,]+, leaked [\d,]+.*|Tuned on [\d,]+ cases.*)")


def data_of(text: str) -> dict[str, Value]:
    return dict(parse_yaml(text.removeprefix("\ufeff")) or {})


def comments_in(text: str) -> list[str]:
    """The comments, which are the `#`s outside every scalar."""
    bare = list(text := text.removeprefix("\ufeff"))
    for token in yaml.scan(text):
        if isinstance(token, yaml.ScalarToken):
            start, end = token.start_mark.index, token.end_mark.index
            start = text.find("\n", start) if token.style in ("|", ">") else start
            bare[start:end] = re.sub(r"[^\n]", "x", text[start:end])
    found = re.finditer(r"(?<!\S)#.*", "".join(bare))
    return [text[match.start() : match.end()].rstrip() for match in found]


def with_lines(text: str, first: int, last: int, lines: list[str]) -> str:
    """Put lines in the place of those from `first` to `last`."""
    old = text.removeprefix("\ufeff").split("\n")
    ending = "\r" if old[0].endswith("\r") else ""
    new = [*old[: first - 1], *(line + ending for line in lines), *old[last:]]
    return "\ufeff" * text.startswith("\ufeff") + "\n".join(new)


def keeping_comments(text: str, edit: Callable[[str], str], address: Address) -> str:
    """Make an edit, and put the comments that it lost above what then stands at an address."""
    edited = edit(text)
    kept = comments_in(edited)
    lost = [comment for comment in comments_in(text) if comment not in kept and not OWN_COMMENT.fullmatch(comment)]
    if not lost:
        return edited
    line = line_of(edited, address)
    below = edited.split("\n")[line - 1]
    indent = " " * (len(below) - len(below.lstrip(" ")))
    return with_lines(edited, line, line - 1, [indent + comment for comment in lost])


def without_steps(check: dict[str, Value]) -> dict[str, Value]:
    bare = {key: value for key, value in check.items() if key != "normalize"}
    return bare | {"of": [without_steps(inner) for inner in bare["of"]]} if "of" in bare else bare


def steps_in(owner: Mapping[str, Value], address: Address = ()) -> list[tuple[Address, Value]]:
    written = owner.get("normalize") or []
    steps = [
        ((*address, "normalize", i), step) for i, step in enumerate(written if isinstance(written, list) else [written])
    ]
    for key in ("checks", "of"):
        steps += [
            found for index, inner in enumerate(owner.get(key, [])) for found in steps_in(inner, (*address, key, index))
        ]
    return steps


def with_steps(text: str, data: dict[str, Value], comments: Mapping[Address, str]) -> str:
    for address, step in steps_in(data):
        text = add_step(text, address[:-2], step, comment=comments.get(address, ""))
    return text


def with_check(text: str, index: int, check: dict[str, Value]) -> str:
    first, last = lines_of(text, ("checks", index))
    if not (dash := re.match(r" *(?=- )", text.split("\n")[first - 1])):
        raise TunerError("the checks are not a line each")
    return with_lines(text, first, last, [dash[0] + line for line in block([check])])


def spliced(text: str, data: dict[str, Value]) -> str:
    """The text with the checks of `data`, and without any step."""
    old, checks = data_of(text), [without_steps(check) for check in data.get("checks", [])]
    try:
        edited = text
        for index, (before, after) in enumerate(zip(old.get("checks", []), checks, strict=True)):
            if not same(before, after):
                rewrite = partial(with_check, index=index, check=after)
                edited = keeping_comments(edited, rewrite, ("checks", index))
    except (TunerError, ValueError):
        edited = keeping_comments(
            text,
            lambda t: set_key(remove_key(t, (), "checks") if "checks" in old else t, (), "checks", checks),
            ("checks",),
        )
    if "normalize" in old:
        edited = keeping_comments(edited, lambda t: remove_key(t, (), "normalize"), ("checks",))
    return edited


def rewritten(text: str, data: dict[str, Value], comments: Mapping[Address, str]) -> str:
    """The text changed so that it says `data`, each step with its comment."""
    try:
        result = with_steps(spliced(text, data), data, comments)
        if same_verifier(data_of(result), data) and set(comments_in(result)) >= {f"# {c}" for c in comments.values()}:
            return result
    except (TunerError, Unfit, yaml.YAMLError):
        pass
    # One line of JSON, say, or anchors: there is no place for a step's comment, so it is laid out anew.
    bare = without_steps(data) | ({"checks": list(map(without_steps, data["checks"]))} if "checks" in data else {})
    anew = keeping_comments(text, lambda _: "".join(f"{line}\n" for line in block(bare or {"version": 1})), ())
    return with_steps(anew, data, comments)


def same_verifier(one: dict[str, Value], other: dict[str, Value]) -> bool:
    def parts(data: dict[str, Value]) -> Value:
        steps = [[list(map(str, address)), step] for address, step in steps_in(data)]
        return [without_steps(data) | {"checks": list(map(without_steps, data.get("checks", [])))}, steps]

    return same(parts(one), parts(other))


def with_heading(text: str, heading: str) -> str:
    """Put a comment ahead of the steps and checks, in place of that of an earlier tuning."""
    text = re.sub(r"(?m)^# Tuned on [\d,]+ cases.*\n", "", text)
    data = data_of(text)
    line = min((line_of(text, (key,)) for key in ("normalize", "checks") if key in data), default=1)
    return with_lines(text, line, line - 1, [f"# {heading}"])
