secret = int(input())
for _ in range(int(input())):
    guess = int(input("> "))
    print("too high" if guess < secret else "too low" if guess > secret else "right")
    if guess == secret:
        break
