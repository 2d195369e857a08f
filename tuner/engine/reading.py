"""Files, bytes and Python data as values, before any format is parsed."""

import os
from pathlib import Path

from tuner.engine.errors import Unfit
from tuner.engine.limits import MAX_BYTES
from tuner.engine.values import Value, to_value


def name_of(source: object, side: str) -> str:
    return f"the {side} {str(source).removeprefix(os.getcwd() + os.sep)}" if isinstance(source, Path) else f"the {side}"


def read_plain(source: object, side: str, encoding: str = "utf-8-sig") -> Value:
    """Read a file or bytes as text, and take other data as a value. What cannot be read is returned as an Unfit."""
    data = source
    try:
        if isinstance(source, Path):
            with source.open("rb") as file:
                data = file.read(MAX_BYTES + 1)
        if isinstance(data, str | bytes) and len(data) > MAX_BYTES:
            raise Unfit(f"is larger than the size limit of {MAX_BYTES >> 20} MiB")
        return data.decode(encoding) if isinstance(data, bytes) else to_value(data)
    except UnicodeDecodeError as error:
        return Unfit(f"{name_of(source, side)} is not {error.encoding} at byte {error.start}: set `encoding`")
    except (OSError, Unfit) as error:
        cause = f"cannot be read: {error.strerror}" if isinstance(error, OSError) else error
        return Unfit(f"{name_of(source, side)} {cause}")


def beside(file: str | Path, relative: str) -> Path:
    """The path that a file names, seen from its own folder. A link keeps its name, which tells its format."""
    path = Path(file).resolve().parent / relative
    return path.parent.resolve() / path.name
