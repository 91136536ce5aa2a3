def digit_sum(n):
    return abs(n) if abs(n) < 10 else abs(n) % 10 + digit_sum(abs(n) // 10)


def reverse(n):
    result = 0
    while n:
        result = result * 10 + n % 10
        n //= 10
    return result
