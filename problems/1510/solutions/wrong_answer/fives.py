# A pattern from small cases: up to 24, the losing heaps are those where n % 5 is 0 or 2.
print(int(input()) % 5 not in (0, 2))
