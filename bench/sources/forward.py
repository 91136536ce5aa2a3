n = int(input())
wins = [False] * (n + SPARE)
for stones in range(n):
    root = 1
    while not wins[stones] and stones + root * root <= n:
        wins[stones + root * root] = True
        root += 1
print("true" if wins[n] else "false")
