"""`${NAME}` comes from the environment, and its value is shown nowhere."""

import os
import re
from collections.abc import Iterable
from urllib.parse import quote

from tuner.engine.errors import TunerError
from tuner.engine.values import Value

VARIABLE = r"\$\{([A-Za-z_]\w*)\}"
LONG_SECRET = 8  # a shorter one is hidden only where it is a whole word


def variable(name: str) -> str:
    if not os.environ.get(name):
        raise TunerError(f"the environment variable {name} is not set, and a source needs it")
    return os.environ[name]


def with_variables(text: str) -> str:
    return re.sub(VARIABLE, lambda match: variable(match[1]), text)


class Secrets:
    """Writes `${NAME}` wherever a variable's value stands."""

    def __init__(self, names: Iterable[str]) -> None:
        self.names: dict[str, str] = {}
        for name in names:
            value = os.environ.get(name, "").strip()
            # Errors and redirects quote the parts of a URL alone.
            url = re.match(r"\w+://(?:[^/@:]*(?::([^/@]*))?@)?([^/?#:]*)", value)
            for form in filter(None, [value, value.rstrip("/"), quote(value, safe=""), *(url.groups() if url else ())]):
                self.names.setdefault(form, f"${{{name}}}")
        forms = sorted(self.names, key=len, reverse=True)
        self.pattern = "|".join(
            re.escape(f) if len(f) >= LONG_SECRET else rf"(?<!\w){re.escape(f)}(?!\w)" for f in forms
        )

    def hide(self, value: Value) -> Value:
        if not self.pattern:
            return value
        if isinstance(value, dict):
            return {self.hide(key): self.hide(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return type(value)(map(self.hide, value))
        return re.sub(self.pattern, lambda match: self.names[match[0]], value) if isinstance(value, str) else value

    def hide_in_message(self, text: str) -> str:
        """A message may have cut a secret short."""
        text = str(self.hide(text))
        for form, name in self.names.items() if "…" in text else ():
            for length in range(min(len(form), 200) - 1, 2, -1):
                text = text.replace(f"{form[:length]}…", f"{name}…").replace(f"…{form[-length:]}", f"…{name}")
        return text
