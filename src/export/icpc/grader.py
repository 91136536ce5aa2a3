#!/usr/bin/env python3
"""A grader for a group that starts with samples, which earn nothing but cost points when they fail.

The arguments are the number of samples, and what a failed one costs. With one cost, that is taken from the sum of the
other results. With a cost for each of them, it is taken from the one where it comes to least; 0 spares that result.
"""

import sys

samples = int(sys.argv[1])
costs = [float(cost) for cost in sys.argv[2:]]
results = [line.split() for line in sys.stdin if line.strip()]
failures = [verdict for verdict, _ in results if verdict != "AC"]
failed_samples = sum(verdict != "AC" for verdict, _ in results[:samples])
scores = [float(score) if verdict == "AC" else 0.0 for verdict, score in results[samples:]]
if len(costs) == 1:
    scores = [sum(scores)]
loss = min((min(scores[at], failed_samples * cost) for at, cost in enumerate(costs) if cost > 0), default=0.0)
total = round(sum(scores) - loss, 9)
print(failures[0] if failures and total == 0 else "AC", total)
