# Both players take the largest square.
from math import isqrt

n = int(input())
moves = 0
while n:
    n -= isqrt(n) ** 2
    moves += 1
print(moves % 2 == 1)
