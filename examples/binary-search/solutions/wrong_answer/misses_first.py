# Starts at the second item.
n = int(input())
a = list(map(int, input().split()))
key = int(input())
lo, hi = min(1, n - 1), n
while lo < hi:
    mid = (lo + hi) // 2
    if a[mid] < key:
        lo = mid + 1
    else:
        hi = mid
print(lo if lo < n and a[lo] == key else -1)
