"""Saving, exporting and quitting lose nothing."""

import subprocess
import sys

import pytest
from support import run
from tui_support import LABEL, label_files, opened

from tuner.config.bundled import find_verifier


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


async def test_line_ends_and_byte_order_mark_survive_keys_and_typing(tmp_path):
    def as_saved(text):
        return b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode()

    path = label_files(tmp_path, as_saved(LABEL))
    async with opened(path) as user:
        await user.press("down", "d")
        await user.settled()
        await user.press("i", "enter", "#", "中", "escape", "w")
        await user.sees("Saved label.yaml")
    assert path.read_bytes() == as_saved(LABEL.replace("- casefold", "#中"))


async def test_saving_a_sample_makes_a_copy_that_works(tmp_path):
    sample = find_verifier("sentiment")
    before = sample.read_bytes()
    async with opened(sample) as user:
        await user.press("d", "w")
        await user.sees("This is a bundled sample")
        await user.press("enter")
        await user.sees("Saved sentiment.yaml")
        (tmp_path / "sentiment" / "full-stop.txt").write_text("POSITIVE\n")
        await user.sees("PASS  only with casefold")
    assert sample.read_bytes() == before
    assert run("check", tmp_path / "sentiment.yaml").code == 0


async def test_export_shows_the_script_and_writes_the_unsaved_verifier(tmp_path):
    async with opened(label_files(tmp_path)) as user:
        await user.press("d", "e")
        await user.sees("needs nothing but Python", "VERIFIER = ")
        await user.press("enter")
        await user.sees("Wrote verify.py")
    codes = []
    for answer in ("POSITIVE", " positive"):
        (tmp_path / "answer.txt").write_text(answer)
        codes.append(subprocess.run([sys.executable, "-IS", "verify.py", "answer.txt"], capture_output=True).returncode)
    assert codes == [0, 1]


async def test_every_way_to_quit_asks_about_unsaved_edits(tmp_path):
    path = label_files(tmp_path)
    async with opened(path) as user:
        await user.press("d")
        for keys in (["q"], ["ctrl+q"], ["ctrl+c"], ["L"], ["i", "ctrl+c"]):
            await user.press(*keys)
            await user.sees("has edits that are not saved")
            await user.press("s")
            await user.sees("● unsaved")
        await user.press("ctrl+q")
        await user.sees("has edits that are not saved")
        user.burst("w")
        await user.until(lambda: user.app.return_code == 0)
    assert "trim" not in path.read_text()
