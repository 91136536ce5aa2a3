#pragma once

#include <vector>

// The index of the first number that is at least `wanted`, or the size if there is none.
int first_at_least(const std::vector<int>& sorted, int wanted);
