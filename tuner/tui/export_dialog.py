"""Export, with a look at the script first."""

import shlex
from pathlib import Path
from typing import ClassVar

from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Input, Label, Static

from tuner.analysis.live import Request
from tuner.config.problems import short_path
from tuner.config.writing import write_atomically
from tuner.engine.errors import TunerError
from tuner.export.script import Script
from tuner.tui.dialogs import CANCEL, Choice, Dialog, typed_path
from tuner.tui.export_job import script_for
from tuner.tui.key_bar import KeyBar, hint
from tuner.tui.looks import DIM, plain
from tuner.tui.script_view import ScriptView
from tuner.tui.worker import Worker


class ExportDialog(Dialog[str]):
    """Its answer says what was written."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(key, f"scroll_preview('{action}')", show=False, priority=True)
        for key, action in [
            ("up", "scroll_up"),
            ("down", "scroll_down"),
            ("pageup", "page_up"),
            ("pagedown", "page_down"),
        ]
    ]

    def __init__(self, worker: Worker, request: Request) -> None:
        super().__init__()
        self.worker, self.request = worker, request
        self.file = Input("verify.py", compact=True)
        self.summary, self.preview = Static(Content.styled("writing the script…", DIM)), ScriptView(classes="preview")

    def compose(self) -> ComposeResult:
        with self.box("Export", "a stand-alone script", classes="large"):
            yield Horizontal(Label("File "), self.file, classes="field")
            yield self.summary
            yield self.preview
            yield KeyBar([hint("enter", "write", "write"), hint("↑↓", "scroll"), CANCEL])

    async def script(self, output: Path) -> Script | None:
        made: list[Script] = []
        try:
            await self.worker.run(made.append, script_for, self.request, output)
        except TunerError as error:
            self.summary.update(plain(str(error), "$text-error"))
        return made[0] if made else None

    @work(exclusive=True)
    async def on_mount(self) -> None:
        if script := await self.script(typed_path(self.file.value)):
            self.summary.update(plain(script.summary, "$text-success"))
            self.preview.show(script.text)

    async def action_scroll_preview(self, action: str) -> None:
        await self.preview.run_action(action)

    @on(Input.Submitted)
    @work(exclusive=True)
    async def action_write(self) -> None:
        output = typed_path(self.file.value)
        if not (script := await self.script(output)):
            return
        choices = {"r": "Replace it", "n": "Choose another name"}
        if (
            output.is_file()
            and await self.app.push_screen_wait(Choice("Export", f"{output.name} exists.", choices)) != "r"
        ):
            return
        try:
            write_atomically(output, script.text)
        except TunerError as error:
            self.summary.update(plain(str(error), "$text-error"))
        else:
            name = shlex.quote(short_path(output))
            self.answer(f"Wrote {name}: {script.summary}. Run it: python {name} ARTIFACT")
