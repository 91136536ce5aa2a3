for stars in range(1, 2 * int(input()), 2):
    print("*" * stars)
