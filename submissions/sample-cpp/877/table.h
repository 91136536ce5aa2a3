#include <vector>

std::vector<std::vector<int>> table(const std::vector<int> &piles);
