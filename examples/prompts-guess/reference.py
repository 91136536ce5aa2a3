secret = int(input("Secret: "))
for _ in range(int(input("Tries: "))):
    guess = int(input("Guess: "))
    if guess == secret:
        print("right")
        break
    print("too low" if guess < secret else "too high")
