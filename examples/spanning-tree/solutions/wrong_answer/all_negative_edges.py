# Takes every edge that costs less than nothing.
n, m = map(int, input().split())
edges = sorted((tuple(map(int, input().split())) for _ in range(m)), key=lambda edge: edge[2])
leader = list(range(n + 1))


def find(node):
    while leader[node] != node:
        leader[node] = leader[leader[node]]
        node = leader[node]
    return node


total = 0
for a, b, cost in edges:
    if find(a) != find(b) or cost < 0:
        leader[find(a)] = find(b)
        total += cost
print(total)
