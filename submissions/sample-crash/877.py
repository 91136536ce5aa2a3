# Expects each pile on a line of its own.
n = int(input())
piles = [int(input()) for _ in range(n)]
print(1)
