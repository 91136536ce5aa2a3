# Tries only neighbours.
n, target = map(int, input().split())
a = list(map(int, input().split()))
print("YES" if any(x + y == target for x, y in zip(a, a[1:])) else "NO")
