"""`tuner check`: the same options and output as an exported script."""

from argparse import ArgumentParser, Namespace

from tuner.config.build import build
from tuner.config.parse import read_spec
from tuner.engine.script import add_check_options, run_check_command


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("verifier", help="a YAML file, or the name of a bundled verifier")
    add_check_options(parser)


def run(options: Namespace) -> int:
    verifier = build(read_spec(options.verifier), goldens=[] if options.golden else None)
    return run_check_command(verifier, options)
