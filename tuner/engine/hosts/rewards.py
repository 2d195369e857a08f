"""Rewards for a trainer: 1.0 or 0.0, whatever the completion holds."""

import json
import os
import re
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from typing import Any

from tuner.engine.errors import TunerError
from tuner.engine.hosts.judging import OWN_KEYWORDS, goldens_given, last_text_by
from tuner.engine.sources.world import Unobserved

IDLE_JUDGES: dict[int, list[subprocess.Popen[bytes]]] = {}  # by the process that started them


def beyond_completion(source: Any) -> bool:
    """A command that runs the completion can be made to hang or to exit with 127, and that must not pay."""
    names = "|".join(["ARTIFACT", *source.params])
    return not re.search(rf"\$\{{?(?:{names})\b", source.runs)


def reward_here(verifier: Any, text: str, goldens: Sequence[object], case: Mapping[str, object]) -> float | None:
    fields = {key: value for key, value in case.items() if key not in OWN_KEYWORDS}
    try:
        if not hasattr(verifier, "observer"):
            return float(verifier.verify(text, *goldens, **fields).verdict == "pass")
        result, _, _, seen = verifier.run(text, goldens, fields)
    except TunerError:
        raise
    except Exception:  # noqa: BLE001
        return 0.0
    lost = [
        verifier.observer.sources[name] for name, value in seen["snapshot"].items() if isinstance(value, Unobserved)
    ]
    unobserved = result.verdict == "unknown" and lost and all(map(beyond_completion, lost))
    return None if unobserved else float(result.verdict == "pass")


def serve_rewards(verifier: Any) -> int:
    """Judge for another process, a line of JSON each way."""
    for line in sys.stdin.buffer:
        try:
            reply: object = reward_here(verifier, *json.loads(line))
        except TunerError as error:
            reply = str(error)
        print(json.dumps(reply), flush=True)
    return 0


def plain_data(value: Any) -> object:
    return value.tolist() if hasattr(value, "tolist") else str(value)


def reward_for(verifier: Any, text: str, goldens: Sequence[object], case: Mapping[str, object]) -> float | None:
    """Only a main thread can end a runaway pattern, so any other has this file judge in a process of its own."""
    script = globals().get("__file__", "")
    if threading.current_thread() is threading.main_thread() or not os.path.isfile(script):
        return reward_here(verifier, text, goldens, case)
    idle = IDLE_JUDGES.setdefault(os.getpid(), [])
    try:
        judge = idle.pop()
    except IndexError:
        judge = subprocess.Popen(
            [sys.executable, "-P", script, "--serve"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
    assert judge.stdin and judge.stdout
    try:
        judge.stdin.write(json.dumps([text, goldens, case], default=plain_data, skipkeys=True).encode() + b"\n")
        judge.stdin.flush()
        reply = json.loads(judge.stdout.readline())
    except (OSError, ValueError):  # it was killed, as for want of memory
        judge.kill()
        judge.wait()
        return 0.0
    idle.append(judge)
    if isinstance(reply, str):
        raise TunerError(reply)
    return None if reply is None else float(reply)


def trl_rewards(
    verifier: Any, needs_golden: bool, completions: Sequence[object], golden: Any, extra: Mapping[str, Any]
) -> list[float | None]:
    """Each column of the data set comes as a list, and its values are the case's fields."""
    count, rewards = len(completions), []
    if golden is not None and (not isinstance(golden, list | tuple) or len(golden) != count):
        raise TunerError("`golden` must be a list with one golden for each completion")
    columns = {
        key: one
        for key, one in extra.items()
        if isinstance(one, list) and len(one) == count and key != "completion_ids"
    }
    for index, completion in enumerate(completions):
        case = {key: column[index] for key, column in columns.items()}
        goldens = goldens_given(needs_golden, "the column `golden`", golden and golden[index], case.get("goldens"))
        case.setdefault("input", last_text_by("user", case.pop("prompts", "")))
        rewards.append(reward_for(verifier, last_text_by("assistant", completion), goldens, case))
    return rewards


def verl_reward(verifier: Any, needs_golden: bool, solution: object, ground_truth: Any, extra_info: object) -> float:
    """verl has no use for None."""
    case = dict(extra_info) if isinstance(extra_info, Mapping) else {}
    case.setdefault("input", case.get("question"))
    truth = ground_truth.tolist() if hasattr(ground_truth, "tolist") else ground_truth
    goldens = goldens_given(needs_golden, "`ground_truth`", truth, case.get("goldens"))
    return reward_for(verifier, last_text_by("assistant", solution), goldens, case) or 0.0
