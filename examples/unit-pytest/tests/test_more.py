import pytest
from stack import balanced, pop


def test_pop_removes(two_items):
    pop(two_items)
    assert two_items == ["bottom"]


def test_pop_of_nothing():
    with pytest.raises(IndexError):
        pop([])


@pytest.mark.parametrize("text", ["([)]", "((", "))", "(]"])
def test_unbalanced(text):
    assert balanced(text) is False
