# Lets an item pair with itself.
n, target = map(int, input().split())
a = list(map(int, input().split()))
items = set(a)
print("YES" if any(target - x in items for x in a) else "NO")
