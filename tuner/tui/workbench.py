"""The workbench, with all its keys."""

from typing import ClassVar

from textual.binding import Binding, BindingType

from tuner.tui.case_actions import CaseActions
from tuner.tui.file_actions import FileActions
from tuner.tui.keys import ALL_KEYS, bindings


class Workbench(CaseActions, FileActions):
    BINDINGS: ClassVar[list[BindingType]] = [*bindings(ALL_KEYS), Binding("escape", "leave_pane", show=False)]
