def judge_winnability(n: int) -> bool:
    """Takes the largest square each time."""
    return n > 0 and not judge_winnability(n - isqrt(n) ** 2)
