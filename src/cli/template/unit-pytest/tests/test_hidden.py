from lab import largest


def test_negative_numbers():
    assert largest([-5, -2]) == -2
