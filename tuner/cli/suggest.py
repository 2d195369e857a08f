"""`tuner suggest`: the steps that would make an artifact pass, or why none does."""

from argparse import ArgumentParser, Namespace
from itertools import groupby
from pathlib import Path

from rich.text import Text

from tuner.analysis.suggest import Advice, Change, Suggestion, suggest
from tuner.cli.inputs import add_inputs, add_json, read_inputs
from tuner.cli.output import RISK_STYLES, VERDICT_STYLES, console, print_json
from tuner.config.edits import relocate
from tuner.config.writing import write_atomically
from tuner.config.yaml_text import flow
from tuner.engine.display import visible
from tuner.engine.values import Value

ACTIONS = {"add": "add", "enable": "switch on", "disable": "switch off"}


def configure(parser: ArgumentParser) -> None:
    add_inputs(parser)
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="write the verifier with the best suggestion")
    parser.add_argument("--lossy", action="store_true", help="accept steps that let wrong answers through by design")
    add_json(parser)


def run(options: Namespace) -> int:
    spec, subject = read_inputs(options)
    advice = suggest(spec, subject)
    usable = [one.text for one in advice.suggestions if options.lossy or one.risk != "lossy"]
    text = spec.text if advice.verdict == "pass" else next(iter(usable), None)
    written = options.output if text is not None else None
    if written and text is not None:
        write_atomically(written, relocate(text, spec.path.resolve().parent, written.resolve().parent))
    if options.json:
        print_json(advice_data(advice, written))
    else:
        console().print(Text("\n").join(report(advice, options, written)), soft_wrap=True)
    return 1 if text is None else 0


def advice_data(advice: Advice, written: Path | None) -> dict[str, Value]:
    def change_data(change: Change) -> dict[str, Value]:
        return {"action": change.action, "step": change.written} | {
            key: getattr(change, key) for key in ("name", "where", "risk", "admits")
        }

    suggestions = [
        {"steps": one.steps, "risk": one.risk, "changes": list(map(change_data, one.changes)), "verifier": one.text}
        for one in advice.suggestions
    ]
    data = {"verdict": advice.verdict, "suggestions": suggestions, "real": advice.real, "complete": advice.complete}
    return data | {"written": written and str(written)}


def suggestion_lines(number: int, suggestion: Suggestion) -> list[Text]:
    risk = (suggestion.risk, RISK_STYLES[suggestion.risk])
    lines = [Text(), Text.assemble((f"{number}. {suggestion.summary}", "bold"), "  ", risk)]
    for (action, where, owner), group in groupby(suggestion.changes, lambda c: (c.action, c.where, c.owner)):
        place = f"the check {visible(where)}" if owner else "the top level"
        lines.append(Text(f"   {ACTIONS[action].capitalize()}, in `normalize` of {place}:"))
        for change in group:
            step = Text(f"     - {flow(change.written)}", "cyan")
            note = f"  # {change.risk}" + (f": would also pass {change.admits}" if change.admits else "")
            lines.append(Text.assemble(step, (note, RISK_STYLES[change.risk])))
    return lines


def report(advice: Advice, options: Namespace, written: Path | None) -> list[Text]:
    lines = [Text.assemble((advice.verdict.upper(), VERDICT_STYLES[advice.verdict]), "  ", advice.headline)]
    lines += [Text(f"  {statement}") for statement in advice.real]
    lossy = bool(advice.real and advice.suggestions)
    if lossy:
        lines += [Text(), Text("Only lossy steps make it pass. They let wrong answers through by design.", "red")]
    for number, suggestion in enumerate(advice.suggestions, 1):
        lines += suggestion_lines(number, suggestion)
    if written:
        content = "suggestion 1" if advice.suggestions else "no change"
        lines += [Text(), Text(f"Wrote {visible(str(written))} with {content}.")]
    elif advice.suggestions:
        flags = ["--lossy"] * (lossy and not options.lossy) + ["-o FILE"] * (not options.output)
        lines += [Text(), Text(f"To write the verifier with suggestion 1, add {' '.join(flags)}.", "dim")]
    return lines
