def extremes(a):
    return min(a), max(a)


def rotate(a, k):
    k %= len(a)
    a[:] = a[k:] + a[:k]
