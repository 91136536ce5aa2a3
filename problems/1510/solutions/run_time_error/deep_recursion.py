# Right, but it recurses once for each stone.
from functools import cache
from math import isqrt


@cache
def wins(heap):
    return any(not wins(heap - root * root) for root in range(1, isqrt(heap) + 1))


print(wins(int(input())))
