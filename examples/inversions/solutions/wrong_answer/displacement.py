# Adds up how far items have moved to the left.
input()
print(sum(max(0, int(value) - place) for place, value in enumerate(input().split(), 1)))
