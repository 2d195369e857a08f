"""Put the stand-alone script together."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from tuner.config.build import build
from tuner.config.build_state import build_state
from tuner.config.readers import format_of, named_formats
from tuner.config.spec import VerifierSpec
from tuner.engine.errors import TunerError, Unfit
from tuner.engine.formats.reader import FORMAT_OF_SUFFIX
from tuner.engine.run import Verifier
from tuner.engine.script import add_check_options, run_check_command
from tuner.engine.sources.command import EmbeddedFile
from tuner.engine.sources.flags import add_evidence_option, add_state_options
from tuner.engine.sources.options import run_state_command
from tuner.export.cut import cut, import_lines
from tuner.export.literal import Writer, lay_out

ENTRY_POINT = """verify = VERIFIER.verify

if __name__ == "__main__":
    {}
"""
PLAIN_MAIN = (
    "raise SystemExit(run_check_command(VERIFIER, add_check_options(ArgumentParser(allow_abbrev=False)).parse_args()))"
)
STATE_MAIN = """PARSER = add_evidence_option(add_state_options(add_check_options(ArgumentParser(allow_abbrev=False))))
    raise SystemExit(run_state_command(VERIFIER, PARSER.parse_args()))"""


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
    writer = Writer(folder)
    if spec.has_state:
        verifier = build_state(spec, trust=True, formats=formats)
        if isinstance(golden := verifier.golden_file, Path) and golden.is_file():
            verifier = verifier._replace(golden_file=EmbeddedFile(golden.name, golden.read_bytes()))
        written = writer.part(
            verifier._replace(stages={k: verifier_call(v, writer) for k, v in verifier.stages.items()})
        )
        main, called = STATE_MAIN, [add_check_options, add_state_options, add_evidence_option, run_state_command]
    else:
        written = verifier_call(build(spec, formats=formats), writer)
        main, called = PLAIN_MAIN, [add_check_options, run_check_command]
    expression = lay_out(written, used=len("VERIFIER = "))
    for function in called:
        writer.name(function)
    engine = cut(writer.roots)
    packages = [package for package in engine.packages if package not in imported_on_use(spec)]
    parts = [header(spec, packages), import_lines(engine.imports | writer.imports), engine.body + "\n"]
    return Script("\n\n".join([*parts, f"VERIFIER = {expression}\n{ENTRY_POINT.format(main)}"]), packages)


def imported_on_use(spec: VerifierSpec) -> set[str]:
    """The packages of the readers that a script carries only because it could be given such a file."""
    formats = {format_of(spec, path) for path in (spec.artifact, *spec.goldens)}
    formats |= {
        FORMAT_OF_SUFFIX.get(Path(s.target).suffix.lower(), "") for s in spec.sources.values() if s.type == "file"
    }
    formats |= {inner.type for check in spec.written_checks for inner in check.walk()}
    return {package for package, name in (("pyyaml", "yaml"), ("pillow", "image")) if name not in formats}


def verifier_call(verifier: Verifier, writer: Writer) -> Any:
    for golden in verifier.goldens or ():
        if isinstance(golden, Unfit):
            raise TunerError(str(golden))
    defaults: dict[str, object] = verifier._field_defaults | {"goldens": []}
    fields = {key: value for key, value in verifier._asdict().items() if key not in defaults or value != defaults[key]}
    return writer.call(writer.name(Verifier), [], fields)


def header(spec: VerifierSpec, packages: list[str]) -> str:
    name = re.sub(r"[^\w.-]+", "-", spec.name)[:24]
    block = f'# /// script\n# requires-python = ">=3.11"\n# dependencies = {json.dumps(packages)}\n# ///\n'
    about = f"The verifier {name}, exported by verifier-tuner. It stands at the end, as VERIFIER."
    return f'{block * bool(packages)}"""{about}"""'
