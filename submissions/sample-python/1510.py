n = int(input())
wins = [False] * (n + 1)
for stones in range(n):
    if not wins[stones]:
        root = 1
        while stones + root * root <= n:
            wins[stones + root * root] = True
            root += 1
print(wins[n])
