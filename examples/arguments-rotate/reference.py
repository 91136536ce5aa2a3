import sys

if len(sys.argv) != 2 or not sys.argv[1].isdigit():
    print("usage: rotate STEPS")
    sys.exit(1)
word = input()
steps = int(sys.argv[1]) % len(word)
print(word[steps:] + word[:steps])
