n = int(input("How many stones? "))
wins = [False] * (n + 1)
for stones in range(1, n + 1):
    wins[stones] = not all(wins[stones - root * root] for root in range(1, int(stones**0.5) + 1))
print(wins[n])
