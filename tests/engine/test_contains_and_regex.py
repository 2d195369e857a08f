import pytest
from support import run, verdict, verifier, write

CONTAINS = "checks: [{type: contains}]"
LACKS = "checks: [{type: contains, negate: true}]"


@pytest.mark.parametrize(
    ("golden", "holding", "lacking"),
    [
        (
            "10",
            ["10.", "(10)", "$10.00", "5-10", "10-20", "9,10,11", "有10个", 10],
            ["100", "-10", "10.5", "K10", "10万", 100],
        ),
        ("10", ["not 100 but 10"], ["2.10", "10,000", "1/10", "10^2", "10²", "10:30", "10th", "v1.10", ".10", "−10"]),
        (1000, ["1,000 men", "1000.0", "1e3"], ["1,000,000", "-1,000"]),
        ("-20", ["it is -20", "−20", "-$20"], ["10-20", "20", "-200"]),
        ("$63", ["$63.00", "63 $"], ["€63", "63", "-$63", "$63.5"]),
        ("007", ["agent 007"], ["7", "0071"]),
        ("2026", ["2026-03-04", "2026–27"], ["2026.5"]),
        ("v1.2", ["use v1.2."], ["v1.2.3", "v1.25"]),
        ("Route 6", ["Route 6, west"], ["Route 66", "Route 6.5"]),
        ("C", ["C, then", "用C写", "C-like"], ["C++", "C#", "Cat", "c", "C_1", "a C- grade"]),
        ("C++", ["C++."], ["C"]),
        ("cafe", ["the cafe's"], ["cafe\u0301", "cafes"]),
        ("can", ["I can."], ["I can't"]),
        ("三", ["有三个"], ["有十三个"]),
        (["a", 2], ["2 of a", ["a", 2, 3], [["a", 2]]], ["a", ["a", "2"]]),
        (1, [[1.0]], [[True], ["1"], []]),
        ({"id": 1}, [[{"id": 1}]], [[{"id": 1, "n": 2}]]),
        ("red", [["red"]], [["red kite"]]),
    ],
)
def test_contains(golden, holding, lacking):
    assert [text for text in holding if verdict(CONTAINS, text, golden) != "pass"] == []
    assert [text for text in lacking if verdict(CONTAINS, text, golden) != "fail"] == []


def test_negation_allows_none_of_the_things():
    assert verdict(LACKS, "a and c", ["a", "b"]) == "fail"
    assert verdict(LACKS, "c", ["a", "b"]) == "pass"


@pytest.mark.parametrize("check", [CONTAINS, LACKS])
@pytest.mark.parametrize(
    ("artifact", "golden"),
    [("a", ""), ("a b", " "), (["a"], []), ("a", ["a", ""]), (None, "a"), ({"a": 1}, "a"), ("a", True)],
)
def test_what_cannot_be_searched_fails_either_way(check, artifact, golden):
    assert verdict(check, artifact, golden) == "fail"


def test_the_golden_is_shown_unless_it_is_hidden(tmp_path):
    files = write(tmp_path, "v.yaml", "checks: [{type: contains, value: Oslo}]"), write(tmp_path, "a.txt", "Bergen")
    assert "Oslo" in run("check", *files).out
    hidden = run("check", *files, "--hide-expected").out
    assert "Bergen" in hidden
    assert "Oslo" not in hidden


@pytest.mark.parametrize(
    ("artifact", "plain", "negated"),
    [
        ("got 204", "pass", "fail"),
        (204, "pass", "fail"),
        (404, "fail", "pass"),
        (None, "fail", "fail"),
        (True, "fail", "fail"),
        (["204"], "fail", "fail"),
    ],
)
def test_regex(artifact, plain, negated):
    assert verdict(r"checks: [{type: regex, pattern: '2\d\d'}]", artifact) == plain
    assert verdict(r"checks: [{type: regex, pattern: '2\d\d', negate: true}]", artifact) == negated


def test_a_forbidden_match_is_shown_with_its_line():
    message = verifier("checks: [{type: regex, pattern: ERROR, negate: true}]").verify("ok\nan ERROR: disk\nok").message
    assert 'line 2: found "an ERROR: disk"' in message
