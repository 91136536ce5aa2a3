# Stops at whichever equal item it meets.
n = int(input())
a = list(map(int, input().split()))
key = int(input())
lo, hi = 0, n
while lo < hi:
    mid = (lo + hi) // 2
    if a[mid] == key:
        lo = hi = mid
    elif a[mid] < key:
        lo = mid + 1
    else:
        hi = mid
print(lo if lo < n and a[lo] == key else -1)
