# Never accepts the last item of several.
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
print(lo if lo < max(n - 1, 1) and a[lo] == key else -1)
