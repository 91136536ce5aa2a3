# The winning heaps are the bits of one number. Each losing heap adds the squares, shifted up to it.
n = int(input())
squares = sum(1 << root * root for root in range(1, 317))
wins, heap = 0, 0
while heap < n:
    wins |= squares
    step = (~(wins | 1) & ((wins | 1) + 1)).bit_length() - 1
    wins >>= step
    heap += step
print(heap != n)
