def digit_sum(n):
    return sum(map(int, str(abs(n))))


def reverse(n):
    """
    >>> reverse(123)
    '321'
    """
    return str(n)[::-1]
