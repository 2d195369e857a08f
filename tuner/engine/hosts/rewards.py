"""Rewards for a trainer: 1.0 or 0.0, whatever the completion holds."""

import json
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from pathlib import Path
from typing import Any

from tuner.engine.errors import TunerError
from tuner.engine.hosts.harnesses import host_goldens
from tuner.engine.hosts.judging import OWN_KEYWORDS, last_text_by
from tuner.engine.sources.world import Unobserved

IDLE_JUDGES: dict[int, list[subprocess.Popen[bytes]]] = {}  # by the process that started them


def observed_without_completion(verifier: Any, names: list[str], goldens: Sequence[object], task: object) -> Any:
    world = verifier.world(dict.fromkeys(verifier.observer.params or (), "0"), "")
    return verifier.observer.observe(names, world._replace(input=task, golden=[*goldens, world.golden][0])).values()


def lost_anyway(verifier: Any, snapshot: Mapping[str, object], goldens: Sequence[object], task: object) -> bool:
    """A completion can make a source hang or exit with 127, and that must not pay: so ask again without it."""
    lost = [name for name, value in snapshot.items() if isinstance(value, Unobserved)]
    with suppress(TunerError):
        again = observed_without_completion(verifier, lost, goldens, task)
        return bool(lost) and all(isinstance(value, Unobserved) for value in again)
    return False


def reward_here(verifier: Any, text: str, goldens: Sequence[object], case: Mapping[str, object]) -> float | None:
    fields = {key: value for key, value in case.items() if key not in OWN_KEYWORDS}
    try:
        if not hasattr(verifier, "observer"):
            return float(verifier.verify(text, *goldens, **fields).verdict == "pass")
        result, _, _, seen = verifier.run(text, goldens, fields)
        unsure = result.verdict == "unknown" and result.checks[0].id != "time"
        if unsure and lost_anyway(verifier, seen["snapshot"], goldens, fields.get("input")):
            return None
        return float(result.verdict == "pass")
    except TunerError:  # these raise it again, unless the completion was the cause
        verifier.verify("", *goldens, **fields)
        if hasattr(verifier, "observer"):
            names = [name for name, source in verifier.observer.sources.items() if source.params]
            observed_without_completion(verifier, names, goldens, fields.get("input"))
        return 0.0
    except Exception:  # noqa: BLE001
        return 0.0


def serve_rewards(verifier: Any) -> int:
    """Judge for the process that started this one, which sends pickles and gets lines of JSON."""
    print(flush=True)  # ready
    with suppress(EOFError, KeyboardInterrupt):
        while request := pickle.load(sys.stdin.buffer):
            try:
                reply: object = reward_here(verifier, *request)
            except TunerError as error:
                reply = str(error)
            print(json.dumps(reply), flush=True)
    return 0


def plain_data(value: Any) -> Any:
    """A trainer's arrays and objects as data that the engine reads and that another process can load."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, Mapping):
        return {str(key): plain_data(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain_data(item) for item in value]
    kept = value is None or isinstance(value, Path) or type(value) in (bool, int, float, Decimal, bytes)
    return value if kept else str(value)


def idle_judge(script: str) -> subprocess.Popen[bytes]:
    with suppress(IndexError):
        while (judge := IDLE_JUDGES.setdefault(os.getpid(), []).pop()).poll() is not None:
            judge.communicate()
        return judge
    variables = {**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    command = [sys.executable, "-P", script, "--serve"]
    judge = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=variables)
    if not judge.stdout or not judge.stdout.readline():  # or else every reward would be 0.0, in silence
        judge.communicate()
        raise TunerError(f"{script} did not start as a process of its own, which it needs for the time limit")
    return judge


def has_time_limit() -> bool:
    main = threading.current_thread() is threading.main_thread()
    return main and not signal.getitimer(signal.ITIMER_REAL)[0]


def reward_for(verifier: Any, text: str, goldens: Sequence[object], case: Mapping[str, object]) -> float | None:
    """Only a main thread can end a runaway pattern, so any other has this file judge in a process of its own."""
    script = globals().get("__file__", "")
    if os.name != "posix" or has_time_limit() or not os.path.isfile(script):
        return reward_here(verifier, text, goldens, case)
    judge = idle_judge(script)
    assert judge.stdin and judge.stdout
    try:
        judge.stdin.write(pickle.dumps(plain_data([text, goldens, case])))
        judge.stdin.flush()
        reply = json.loads(judge.stdout.readline())
    except (OSError, ValueError):  # it was killed, as for want of memory
        judge.kill()
        judge.wait()
        return 0.0
    IDLE_JUDGES[os.getpid()].append(judge)
    if isinstance(reply, str):
        raise TunerError(reply)
    return None if reply is None else float(reply)


def trl_rewards(
    verifier: Any, needs_golden: bool, completions: Sequence[object], golden: Any, extra: Mapping[str, Any]
) -> list[float | None]:
    """Each column of the data set comes as a list, and its values are the case's fields."""
    count, rewards, golden = len(completions), [], plain_data(golden)
    if golden is not None and (not isinstance(golden, list) or len(golden) != count):
        raise TunerError("`golden` must be a list with one golden for each completion")
    columns = {
        key: one
        for key, one in extra.items()
        if isinstance(one, list) and len(one) == count and key != "completion_ids"
    }
    for index, completion in enumerate(completions):
        case = {key: plain_data(column[index]) for key, column in columns.items()}
        goldens = host_goldens(needs_golden, "the column `golden`", golden and golden[index], case.get("goldens"))
        case.setdefault("input", last_text_by("user", case.pop("prompts", "")))
        rewards.append(reward_for(verifier, last_text_by("assistant", completion), goldens, case))
    return rewards


def verl_reward(verifier: Any, needs_golden: bool, solution: object, ground_truth: Any, extra_info: object) -> float:
    """verl has no use for None."""
    case = plain_data(extra_info) if isinstance(extra_info, Mapping) else {}
    case.setdefault("input", case.get("question"))
    goldens = host_goldens(needs_golden, "`ground_truth`", plain_data(ground_truth), case.get("goldens"))
    return reward_for(verifier, last_text_by("assistant", solution), goldens, case) or 0.0
