"""The workbench, with all its keys."""

from typing import ClassVar

from textual.binding import Binding, BindingType

from tuner.tui.field_actions import FieldActions
from tuner.tui.input_actions import InputActions
from tuner.tui.keys import ALL_KEYS, bindings
from tuner.tui.source_actions import SourceActions


class Workbench(SourceActions, InputActions, FieldActions):
    BINDINGS: ClassVar[list[BindingType]] = [*bindings(ALL_KEYS), Binding("escape", "leave_pane", show=False)]
