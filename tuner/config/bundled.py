"""The verifiers and samples that ship with the package."""

from pathlib import Path

from tuner.engine.errors import TunerError

PACKAGE = Path(__file__).resolve().parent.parent
# A wheel holds them inside the package; a checkout has them beside it.
BUNDLE = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parent

# The order in which they teach; any other follows by name.
FIRST = [
    *("sentiment", "sales-report", "price", "invoice", "chatty-json", "api-response", "csv-export", "build-log"),
    *("tool-calls", "trivia", "rename-invoices", "migration", "ticket", "bug-fix", "deployed-page", "purchase-order"),
    *("diagnosis", "screenshot"),
]


def bundled_verifiers() -> dict[str, Path]:
    found = {path.stem: path for path in sorted((BUNDLE / "verifiers").glob("*.yaml"))}
    return {name: found[name] for name in FIRST if name in found} | found


def is_bundled(path: Path) -> bool:
    return any(path.resolve().is_relative_to(BUNDLE / folder) for folder in ("verifiers", "samples"))


def find_verifier(name: str | Path) -> Path:
    """A file of that name, else the bundled verifier."""
    path = Path(name)
    if path.exists() and not path.is_dir():
        return path
    bundled = bundled_verifiers()
    if str(name) in bundled:
        return bundled[str(name)]
    if path.is_dir():
        raise TunerError(f"{name} is a folder, not a verifier")
    others = "" if path.suffix else f"; the bundled ones are {', '.join(bundled)}"
    raise TunerError(f"there is no verifier {name}{others}")
