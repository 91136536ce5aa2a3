# A pattern guessed from the first few heaps.
print(int(input()) % 5 not in (0, 2))
