# Counts the gaps between intervals too.
intervals = sorted(tuple(map(float, input().split())) for _ in range(int(input())))
total, reach = 0.0, float("-inf")
for left, right in intervals:
    total += max(0.0, right - (left if reach < -1000 else reach))
    reach = max(reach, right)
print(f"{total:.4f}")
