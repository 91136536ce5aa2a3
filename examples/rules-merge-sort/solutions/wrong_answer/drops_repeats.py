def arrange(items):
    if not items:
        return []
    pivot = items[len(items) // 2]
    return arrange([x for x in items if x < pivot]) + [pivot] + arrange([x for x in items if x > pivot])


input()
print(*arrange([int(word) for word in input().split()]))
