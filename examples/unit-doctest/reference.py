def digit_sum(n):
    return sum(map(int, str(abs(n))))


def reverse(n):
    return int(str(n)[::-1])
