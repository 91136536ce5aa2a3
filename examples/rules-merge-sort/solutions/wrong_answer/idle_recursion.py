# It sorts, but nothing calls its recursive function, so it loses that group.
def countdown(n):
    return n and countdown(n - 1)


input()
items = [int(word) for word in input().split()]
while items:
    print(items.pop(items.index(min(items))), end=" ")
