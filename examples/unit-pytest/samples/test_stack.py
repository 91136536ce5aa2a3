from stack import balanced, pop, push


def test_push_adds_on_top(two_items):
    push(two_items, "new")
    assert two_items == ["bottom", "top", "new"]


def test_pop_gives_the_top(two_items):
    assert pop(two_items) == "top"


def test_nested_brackets():
    assert balanced("a[(b)]")
