# A pattern from small cases: the mover gets every second pile, whichever half is larger.
n = int(input())
piles = list(map(int, input().split()))
print(1)
for i in range(n):
    row, lead = [], 0
    for k, pile in enumerate(piles[i:]):
        lead += -pile if k % 2 else pile
        row.append(abs(lead) if k % 2 else lead)
    print(*row)
