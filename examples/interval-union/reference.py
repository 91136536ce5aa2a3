intervals = sorted(tuple(map(float, input().split())) for _ in range(int(input())))
total, reach = 0.0, float("-inf")
for left, right in intervals:
    total += max(0.0, right - max(left, reach))
    reach = max(reach, right)
print(f"{total:.4f}")
