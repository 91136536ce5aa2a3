def digit_sum(n):
    return sum(map(int, str(n)))


def reverse(n):
    return int(str(n)[::-1])
