n = int(input())
piles = list(map(int, input().split()))
rows = [[]]
for i in reversed(range(n)):
    row = [piles[i]]
    for pile, below in zip(piles[i + 1 :], rows[-1]):
        row.append(max(piles[i] - below, pile - row[-1]))
    rows.append(row)
print(int(rows[-1][-1] > 0))
for row in reversed(rows[1:]):
    print(" ".join(map(str, row)))
