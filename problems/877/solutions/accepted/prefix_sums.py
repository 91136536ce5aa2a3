# The mover's own stones, not the lead: what the other cannot get of a stretch's total.
from itertools import accumulate

n = int(input())
piles = list(map(int, input().split()))
before = [0, *accumulate(piles)]
rows = []
below = []
for i in reversed(range(n)):
    best = [piles[i]]
    for k, without_left in enumerate(below):
        best.append(before[i + k + 2] - before[i] - min(without_left, best[-1]))
    rows.append([2 * own - (before[i + k + 1] - before[i]) for k, own in enumerate(best)])
    below = best
print(int(rows[-1][-1] > 0))
for row in reversed(rows):
    print(" ".join(map(str, row)))
