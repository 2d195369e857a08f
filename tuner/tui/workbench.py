"""The workbench, with all its keys."""

from typing import ClassVar

from textual.binding import Binding, BindingType

from tuner.tui.file_actions import FileActions
from tuner.tui.keys import bindings
from tuner.tui.step_actions import StepActions
from tuner.tui.view_actions import ViewActions


class Workbench(StepActions, FileActions, ViewActions):
    BINDINGS: ClassVar[list[BindingType]] = [*bindings(), Binding("escape", "leave_pane", show=False)]
