"""The `image` check, in each command."""

import runpy
import sys

import pytest
from PIL import Image
from support import run, write


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    picture().save("golden.png")
    picture(spot=(3, 4)).save("spotted.png")
    return tmp_path


def picture(spot=None, size=(10, 10)):
    image = Image.new("RGB", size, "white")
    if spot:
        image.putpixel(spot, (255, 255, 254))
    return image


def check(folder, artifact, options="", command="check", *flags):
    write(folder, "v.yaml", f"golden: golden.png\nchecks: [{{type: image, {options}}}]")
    return run(command, "v.yaml", artifact, *flags)


@pytest.mark.parametrize("name", ["RGB.jpg", "RGB.webp", "P.gif", "RGB.bmp", "L.pgm", "RGB.ppm", "1.png", "LA.PNG"])
def test_format_and_mode_do_not_count(folder, name):
    picture().convert(name.partition(".")[0], palette=Image.Palette.ADAPTIVE).save(name, lossless=True)
    assert check(folder, name).code == 0


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ("", 1),
        ("max_diff: 0.01", 0),
        ("max_diff: 0.009", 1),
        ("ignore: [[3, 4, 4, 5]]", 0),
        ("ignore: [[0, 0, 3, 99]]", 1),
        ("ignore: [[0, 0, 3, 99]], max_diff: 0.01", 1),
        ("ignore: [[0, 0, 99, 99]]", 1),
        ("ignore: [[0, 0, 9, 99999999999]]", 2),
        ("max_diff: 5", 2),
    ],
)
def test_options(folder, options, code):
    assert check(folder, "spotted.png", options).code == code


def test_alpha_depth_size_and_orientation_count(folder):
    Image.new("RGBA", (10, 10), (255, 255, 255, 9)).save("clear.png")
    assert check(folder, "clear.png").code == 1
    picture(size=(10, 11)).save("tall.png")
    assert "10x11" in check(folder, "tall.png").out
    (turned := Image.Exif())[0x0112] = 3
    picture(spot=(3, 4)).save("turned.png", exif=turned)
    assert check(folder, "turned.png", "", "check", "-g", "spotted.png").code == 1
    for level in (300, 301):
        Image.new("I;16", (2, 2), level).save(f"{level}.png")
    assert check(folder, "300.png", "", "check", "-g", "301.png").code == 1


def test_a_bad_file_fails_with_its_cause(folder):
    whole = (folder / "spotted.png").read_bytes()
    for content, cause in [(whole[:50], "damaged"), (b"text", "no PNG"), (b"P5 7000 7000 255 ", "limit")]:
        done = check(folder, write(folder, "bad.png", content))
        assert (done.code, cause in done.out) == (1, True), done


def test_without_pillow_the_error_names_the_extra(folder, monkeypatch):
    monkeypatch.setitem(sys.modules, "PIL", None)
    done = check(folder, "golden.png")
    assert (done.code, "extra `image`" in done.err) == (2, True)


def test_an_export_holds_its_golden(folder):
    assert "[3, 4, 4, 5]" in check(folder, "spotted.png").out
    assert run("export", "v.yaml", "-o", "verify.py").code == 0
    (folder / "golden.png").rename("same.png")
    verify = runpy.run_path("verify.py")["verify"]
    assert [verify(folder / name).verdict for name in ("same.png", "spotted.png")] == ["pass", "fail"]


def test_explain_writes_the_difference_but_never_over_an_input(folder):
    assert check(folder, "spotted.png", "", "explain", "--picture", "diff.png", "--json").code == 1
    with Image.open("diff.png") as difference:
        assert difference.getpixel((3, 4)) != difference.getpixel((0, 0))
    assert check(folder, "spotted.png", "", "explain", "--picture", "spotted.png").code == 2


def test_init_drafts_an_image_check():
    assert "-o FILE" in run("init", "golden.png").err
    assert run("init", "golden.png", "-o", "new.yaml").code == 0
    assert [run("check", "new.yaml", name).code for name in ("golden.png", "spotted.png")] == [0, 1]


def test_probe_and_suggest_have_nothing_to_offer(folder):
    assert "nothing to probe" in check(folder, "golden.png", "", "probe").err
    assert check(folder, "spotted.png", "", "suggest", "--json").json["suggestions"] == []
