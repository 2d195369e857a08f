"""The keys that change what is shown."""

import os
from dataclasses import replace
from pathlib import Path

from textual.content import Content

from tuner.config.kinds import RISK_MEANINGS
from tuner.tui.bench import Bench
from tuner.tui.dialogs import Reading
from tuner.tui.keys import ALL_KEYS, KEYS
from tuner.tui.looks import DIM, RISK_STYLES, lines
from tuner.tui.notes import account_of

NOT_ARTIFACTS = ("golden", "cases", ".")


def artifacts_beside(artifact: Path, others: set[Path]) -> list[Path]:
    """The files in an artifact's folder that could take its place."""
    try:
        files = [path for path in artifact.parent.iterdir() if os.path.isfile(path) and path.resolve() not in others]
    except OSError:
        files = []
    usable = (
        p for p in files if not p.name.startswith(NOT_ARTIFACTS) and p.suffix != ".py" and ".schema." not in p.name
    )
    return sorted({artifact, *usable})


def help_text() -> Content:
    rows: list[Content | str] = []
    for group, keys in KEYS.items():
        rows.append(Content.styled(group, "bold"))
        rows += [Content.assemble((f"  {key.label:7}", "bold $text-primary"), key.meaning) for key in keys if key.keys]
        rows.append("")
    rows += [
        Content.styled("Risk", "bold"),
        *(Content.assemble((f"  {risk:9}", RISK_STYLES[risk]), meaning) for risk, meaning in RISK_MEANINGS.items()),
    ]
    return lines(*rows, "", Content.styled("Tab moves between panes. ctrl+p searches all commands.", DIM))


class ViewActions(Bench):
    def action_flip(self) -> None:
        self.view = self.view._replace(normalized=not self.view.normalized)
        self.rerun(None)

    def action_jump(self, direction: int) -> None:
        self.artifact_pane.jump(direction)
        self.draw_titles()

    def action_rerun(self) -> None:
        self.rerun("run again")

    def action_edit(self) -> None:
        self.editor.focus()

    def action_leave_pane(self) -> None:
        self.ladder.focus()

    def action_other_check(self, direction: int) -> None:
        if self.check_list.option_count:
            self.check_list.highlighted = (
                (self.check_list.highlighted or 0) + direction
            ) % self.check_list.option_count

    def action_other_artifact(self, direction: int) -> None:
        parsed = self.state.parsed
        present = self.inputs.artifact if isinstance(self.inputs.artifact, Path) else parsed and parsed.artifact
        if not parsed or not present:
            self.say("The artifact is no file, so there is no next one.")
            return
        others = {self.document.path, *(path for path, file in parsed.files.items() if file.role != "artifact")}
        files = artifacts_beside(present, {path.resolve() for path in others})
        index = (files.index(present) + direction) % len(files)
        self.inputs, self.view = replace(self.inputs, artifact=files[index]), self.view._replace(check="")
        self.rerun(f"artifact {index + 1} of {len(files)}")

    def action_explain(self) -> None:
        state = self.state
        if state.broken or state.explaining or not state.explanation:
            self.say(state.broken.message if state.broken else "Still judging.", warning=True)
            return
        onward = [key for key in ALL_KEYS if key.action in ("suggest", "add_step")]
        self.app.push_screen(Reading("Why", account_of(state, state.explanation), onward), self.go_on)

    async def go_on(self, action: str | None) -> None:
        if action:
            await self.run_action(action)

    def action_help(self) -> None:
        self.app.push_screen(Reading("Keys", help_text()))
