# Assumes that the last town can be reached.
from heapq import heappop, heappush

n, m = map(int, input().split())
near = [{} for _ in range(n + 1)]
for _ in range(m):
    a, b, length = map(int, input().split())
    length = min(length, near[a].get(b, length))
    near[a][b] = near[b][a] = length
distance = {1: 0}
heap = [(0, 1)]
while heap:
    far, town = heappop(heap)
    if far == distance[town]:
        for other, length in near[town].items():
            if far + length < distance.get(other, float("inf")):
                distance[other] = far + length
                heappush(heap, (far + length, other))
print(distance[n])
