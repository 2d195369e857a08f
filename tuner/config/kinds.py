"""Every step and check that the engine defines."""

import importlib
import pkgutil

from tuner.engine import checks, steps
from tuner.engine.catalogue import CHECK_KINDS, RISKS, STEP_KINDS, CheckKind, StepKind

for package in (steps, checks):
    for module in pkgutil.iter_modules(package.__path__):
        importlib.import_module(f"{package.__name__}.{module.name}")

STEPS: dict[str, StepKind] = dict(sorted(STEP_KINDS.items(), key=lambda item: (RISKS.index(item[1].risk), item[0])))
CHECKS: dict[str, CheckKind] = dict(sorted(CHECK_KINDS.items()))

RISK_MEANINGS = {
    "safe": "erases no meaning in ordinary data",
    "careful": "can erase meaning, in data that you will recognise",
    "lossy": "lets wrong answers through by design",
}


def summary_of(kind: StepKind | CheckKind) -> str:
    return " ".join((kind.function.__doc__ or "").split("\n\n")[0].split())
