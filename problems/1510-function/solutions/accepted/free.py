def judge_winnability(n: int) -> bool:
    squares = sum(1 << root * root for root in range(1, isqrt(n) + 1))
    wins, heap = 0, 0
    while heap < n:
        wins |= squares << heap
        later = ~wins >> heap + 1
        heap += (later & -later).bit_length()
    return heap > n
