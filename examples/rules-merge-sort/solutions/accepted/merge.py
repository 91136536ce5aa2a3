# A function of your own may be called sorted.
def sorted(items):
    if len(items) < 2:
        return items
    left, right = sorted(items[::2]), sorted(items[1::2])
    merged = []
    while left and right:
        merged.append((left if left[-1] > right[-1] else right).pop())
    return left + right + merged[::-1]


input()
print(*sorted([int(word) for word in input().split()]))
