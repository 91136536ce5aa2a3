# Checks only that the key lies between the ends.
n = int(input())
a = list(map(int, input().split()))
key = int(input())
lo, hi = 0, n
while lo < hi:
    mid = (lo + hi) // 2
    if a[mid] < key:
        lo = mid + 1
    else:
        hi = mid
print(lo if a[0] <= key <= a[-1] else -1)
