"""`tuner export`."""

import shlex
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from tuner.cli.inputs import add_verifier
from tuner.config.parse import read_spec
from tuner.config.writing import write_atomically
from tuner.export.script import export_script, refuse_own_files, with_goldens


def configure(parser: ArgumentParser) -> None:
    add_verifier(parser)
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="where to write; else standard output")
    parser.add_argument("-g", "--golden", action="append", default=[], type=Path, help="embed this golden instead")
    parser.add_argument("--as", dest="kind", choices=["script"], default="script", help="what to export")


def run(options: Namespace) -> int:
    spec = with_goldens(read_spec(options.verifier), options.golden)
    script = export_script(spec, options.output.absolute().parent if options.output else Path.cwd())
    if options.output is None:
        sys.stdout.write(script.text)
        return 0
    refuse_own_files(spec, options.output)
    write_atomically(options.output, script.text)
    print(f"Wrote {options.output}: {script.summary}.")
    print(f"Run it:  python {shlex.quote(str(options.output))} [ARTIFACT] [-g GOLDEN] [--json]")
    return 0
