# Reads past the end when the key is above every item.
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
print(lo if a[lo] == key else -1)
