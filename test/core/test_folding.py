import pytest
from hypothesis import given, strategies as st

from streettext.core.folding import fold


@pytest.mark.parametrize(
    ("text", "folded"),
    [
        ("Café-Tabac", "cafetabac"),
        ("STRAẞE", "strasse"),
        ("Œuvre", "oeuvre"),
        ("Łódź", "lodz"),
        ("İSTANBUL", "istanbul"),
        ("ΟΔΌΣ", "οδοσ"),
        ("１２", "12"),
        ("ガス", "ガス"),
        ("약국", "약국"),
        ("किताब", "किताब"),
        ("&", ""),
    ],
)
def test_folding(text, folded):
    assert fold(text) == folded


@given(st.text())
def test_folding_twice_changes_nothing_more(text):
    assert fold(fold(text)) == fold(text)
