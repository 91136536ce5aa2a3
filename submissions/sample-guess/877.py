# Always takes the larger end.
n = int(input())
piles = list(map(int, input().split()))
lead = [[0] * n for _ in range(n + 1)]
for i in reversed(range(n)):
    for j in range(i, n):
        lead[i][j] = piles[i] - lead[i + 1][j] if piles[i] >= piles[j] else piles[j] - lead[i][j - 1]
print(int(lead[0][-1] > 0))
for i in range(n):
    print(*lead[i][i:])
