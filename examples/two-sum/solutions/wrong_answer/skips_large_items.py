# Assumes that no item is negative.
n, target = map(int, input().split())
a = list(map(int, input().split()))
items = set(a)
print("YES" if any(target - x in items and 2 * x != target for x in a if 0 <= x <= target) else "NO")
