def digit_sum(n):
    """The sum of an integer's digits.

    >>> digit_sum(1234)
    10
    """


def reverse(n):
    """A natural number, read backwards.

    >>> reverse(123)
    321
    """
