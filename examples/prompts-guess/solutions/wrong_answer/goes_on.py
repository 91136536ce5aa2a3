secret = int(input())
for _ in range(int(input())):
    guess = int(input("Your guess? "))
    print("too low" if guess < secret else "too high" if guess > secret else "right")
