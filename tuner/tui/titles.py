"""What the panes' borders say."""

from textual.content import Content

from tuner.analysis.explain import CheckReport
from tuner.analysis.live import Parsed, Request
from tuner.tui.looks import title


def artifact_title(parsed: Parsed | None, inputs: Request) -> Content:
    if inputs.opened:
        return title("Artifact", f"case {inputs.opened.id[:60]}")
    given = "" if inputs.artifact is None else "as given"
    return title("Artifact", parsed.artifact.name if parsed and parsed.artifact else given)


def golden_title(parsed: Parsed | None, inputs: Request, index: int) -> Content:
    goldens = parsed.goldens if parsed else []
    name = goldens[index].name if index < len(goldens) else ""
    count = len((inputs.opened and inputs.opened.goldens) or goldens)
    return title("Golden", (name + f" {index + 1}/{count}" * (count > 1)).strip())


def steps_title(check: CheckReport | None, stale: str) -> Content:
    """It names the place that the ladder's values come from, where that is not the check's own."""
    if check is None:
        return title("Steps")
    places = {rung.at for rung in check.ladder.rungs} if check.ladder else set()
    showing = f" · showing {min(places)}" if len(places) == 1 and not places & {"$", check.at} else ""
    about = check.type * (check.type != check.id) + f" at {check.at}" * bool(check.at) + showing
    return title(f"Steps of {check.id}{stale}", about.lstrip(" ·"))
