import shlex
import shutil
import subprocess

import pytest
from support import run, write

EXPECTED = [
    ("tuner sug", {"suggest"}),
    ("tuner check --wa", {"--watch"}),
    ("tuner check sent", {"sentiment", "sent.yaml"}),
    ("tuner check sentiment sent", {"sent.yaml"}),
    ("tuner check sentiment -g sent", {"sent.yaml"}),
    ("tuner steps trim_", {"trim_lines", "trim_punctuation"}),
    ("tuner completion f", {"fish"}),
]


def asking(shell, line):
    if shell == "fish":
        return f"complete -C {shlex.quote(line)}"
    words = line.split()
    call = f"_shtab_tuner tuner {words[-1]} {words[-2]}"
    return f'COMP_WORDS=({line}); COMP_CWORD={len(words) - 1}; {call}; printf "%s\\n" "${{COMPREPLY[@]}}"'


def in_shell(shell, folder, commands):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    write(folder, "script", run("completion", shell).out)
    return subprocess.run([shell, "-c", commands], cwd=folder, capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize("shell", ["bash", "fish"])
@pytest.mark.parametrize(("line", "expected"), EXPECTED)
def test_the_shell_completes(shell, line, expected, tmp_path):
    write(tmp_path, "sent.yaml", "")
    offered = in_shell(shell, tmp_path, f"source ./script; {asking(shell, line)}")
    assert {row.split("\t")[0] for row in offered.splitlines()} == expected


def test_zsh_loads_the_script(tmp_path):
    commands = 'autoload compinit; compinit -D -u; eval "$(<script)"; $precmd_functions; echo $_comps[tuner]'
    assert in_shell("zsh", tmp_path, commands).startswith("_shtab_tuner")
