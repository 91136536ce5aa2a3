height = int(input())
for stars in range(1, 2 * height, 2):
    print(("*" * stars).center(2 * height - 1))
