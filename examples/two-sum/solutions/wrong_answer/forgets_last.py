# Leaves out the last item.
n, target = map(int, input().split())
a = list(map(int, input().split()))
a = a[: max(n - 1, 2)]
items = set(a)
print("YES" if any(target - x in items and 2 * x != target for x in a) else "NO")
