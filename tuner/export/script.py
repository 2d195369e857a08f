"""Put the stand-alone script together."""

import json
import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from tuner.config.build import build
from tuner.config.readers import format_of, named_formats
from tuner.config.spec import VerifierSpec
from tuner.engine.errors import TunerError, Unfit
from tuner.engine.script import add_check_options, run_check_command
from tuner.export.cut import cut, import_lines
from tuner.export.literal import Code, Writer, lay_out, quote

ENTRY_POINT = """verify = VERIFIER.verify

if __name__ == "__main__":
    raise SystemExit(run_check_command(VERIFIER, add_check_options(ArgumentParser(allow_abbrev=False)).parse_args()))
"""


class Script(NamedTuple):
    text: str
    packages: list[str]

    @property
    def summary(self) -> str:
        lines = self.text.count("\n")
        return f"{lines:,} lines, needs {' and '.join(self.packages) or 'nothing but Python'}"


def with_goldens(spec: VerifierSpec, goldens: Sequence[Path]) -> VerifierSpec:
    """The verifier with other goldens, if any are given."""
    return replace(spec, goldens=tuple(goldens)) if goldens else spec


def refuse_own_files(spec: VerifierSpec, output: Path) -> None:
    own = (spec.path, spec.artifact, *spec.goldens, *spec.schema_files)
    if any(path and path.resolve() == output.resolve() for path in own):
        raise TunerError(f"{output} is one of the verifier's own files: choose another name")


def export_script(spec: VerifierSpec, folder: Path) -> Script:
    """The script as it must read when it lies in `folder`."""
    formats = named_formats(spec)
    verifier = build(spec, formats=formats)
    for golden in verifier.goldens or ():
        if isinstance(golden, Unfit):
            raise TunerError(str(golden))
    writer = Writer()
    fields: dict[str, object] = {"normalize": verifier.normalize, "checks": verifier.checks}
    if verifier.goldens != []:
        fields["goldens"] = verifier.goldens
    if spec.artifact:
        relative = Path(os.path.relpath(spec.artifact, folder.resolve())).as_posix()
        fields["artifact"] = Code(f"Path(__file__).resolve().parent / {quote(relative)}")
    for name in ("read", "reconcile"):
        if getattr(verifier, name) is not verifier._field_defaults[name]:
            fields[name] = getattr(verifier, name)
    expression = lay_out(writer.call(writer.name(type(verifier)), [], fields), used=len("VERIFIER = "))
    writer.name(run_check_command)
    writer.name(add_check_options)
    engine = cut(writer.roots)
    # A script that merely could be given YAML imports its package on use.
    reads_yaml = any(format_of(spec, path) == "yaml" for path in (spec.artifact, *spec.goldens))
    packages = [package for package in engine.packages if package != "pyyaml" or reads_yaml]
    parts = [header(spec, packages), import_lines(engine.imports | writer.imports), engine.body + "\n"]
    return Script("\n\n".join([*parts, f"VERIFIER = {expression}\n{ENTRY_POINT}"]), packages)


def header(spec: VerifierSpec, packages: list[str]) -> str:
    name = re.sub(r"[^\w.-]+", "-", spec.name)[:24]
    block = f'# /// script\n# requires-python = ">=3.11"\n# dependencies = {json.dumps(packages)}\n# ///\n'
    about = f"The verifier {name}, exported by verifier-tuner. It stands at the end, as VERIFIER."
    return f'{block * bool(packages)}"""{about}"""'
