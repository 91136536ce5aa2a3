arrange = sorted

input()
print(*arrange(map(int, input().split())))
