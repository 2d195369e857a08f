"""`equals` against two independent oracles."""

import json
from fractions import Fraction

import pytest
from deepdiff import DeepDiff
from hypothesis import given, settings
from hypothesis import strategies as st
from support import verdict, verifier

SCALARS = ["1", "1.0", "1e0", "0", "-0.0", "0.1", "9007199254740992", "9007199254740993", '"1"', '""', "true", "null"]
DOCUMENTS = st.recursive(
    st.sampled_from(SCALARS),
    lambda inner: (
        st.lists(inner, max_size=3).map(lambda items: f"[{','.join(items)}]")
        | st.dictionaries(st.sampled_from(["a", "A", "0", "__b"]), inner, max_size=3).map(
            lambda members: "{" + ",".join(f'"{key}":{item}' for key, item in members.items()) + "}"
        )
    ),
    max_leaves=6,
)


def exact(text):
    def number(digits):
        return b"%d/%d" % Fraction(digits).as_integer_ratio()

    return json.loads(text, parse_int=number, parse_float=number)


@settings(max_examples=80)
@given(DOCUMENTS, DOCUMENTS, st.sampled_from(SCALARS), st.sampled_from(SCALARS))
def test_equals_agrees_with_the_oracles(document, other, left, right):
    pairs = [(document, other), (document, document), (f'[{document},{{"a":{left}}}]', f'[{document},{{"a":{right}}}]')]
    for artifact, golden in pairs:
        passes = verdict("format: json", artifact, golden) == "pass"
        assert passes == (exact(artifact) == exact(golden))
        assert passes == (not DeepDiff(exact(artifact), exact(golden), ignore_private_variables=False))


@pytest.mark.parametrize("value", [float("nan"), [float("nan")], {"a": float("nan")}])
def test_nan_equals_nothing(value):
    assert verdict("", value, value) == "fail"


def test_every_differing_path_is_reported():
    result = verifier("").verify({"b": [1, 2], "a": None, "x": 1}, {"a": None, "b": [1, 3, 4], "c": None})
    assert [failure.at for failure in result.checks[0].failures] == ["$.b[1]", "$.b[2]", "$.c", "$.x"]
