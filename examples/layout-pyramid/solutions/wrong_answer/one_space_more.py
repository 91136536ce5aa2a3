height = int(input())
for row in range(height):
    print(" " * (height - row) + "*" * (2 * row + 1))
