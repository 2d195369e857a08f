"""The command that opens a file at a line in the user's own editor."""

import os
import shlex
from pathlib import Path

from tuner.engine.errors import TunerError

PLUS_LINE = ("+{line}", "{file}")
COLON_LINE = ("{file}:{line}",)
ARGUMENTS = {
    **dict.fromkeys(["vi", "vim", "nvim", "gvim", "mvim", "nano", "pico", "micro", "kak", "joe", "mg"], PLUS_LINE),
    **dict.fromkeys(["emacs", "emacsclient", "mcedit", "gedit", "editor"], PLUS_LINE),
    **dict.fromkeys(["code", "code-insiders", "codium", "cursor", "windsurf"], ("-g", *COLON_LINE)),
    **dict.fromkeys(["hx", "helix", "subl", "sublime_text", "zed"], COLON_LINE),
}


def editor_command(path: Path, line: int) -> list[str]:
    """The path is absolute, so that no editor takes it for an option. An unknown editor gets no line."""
    setting = os.environ.get("VISUAL", "").strip() or os.environ.get("EDITOR", "").strip() or "vi"
    try:
        words = [setting] if os.path.isfile(setting) else shlex.split(setting)
    except ValueError as error:
        raise TunerError(f"Cannot read the editor's command {setting}: {error}") from None
    arguments = ARGUMENTS.get(Path(words[0]).stem, ("{file}",))
    return [os.path.expanduser(words[0]), *words[1:], *(a.format(file=path.absolute(), line=line) for a in arguments)]
