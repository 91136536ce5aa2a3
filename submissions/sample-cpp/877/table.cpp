#include "table.h"

std::vector<std::vector<int>> table(const std::vector<int> &piles) {
    int n = piles.size();
    std::vector<std::vector<int>> lead(n + 1, std::vector<int>(n));
    for (int i = n - 1; i >= 0; i--) {
        lead[i][i] = piles[i];
        for (int j = i + 1; j < n; j++) lead[i][j] = std::max(piles[i] - lead[i + 1][j], piles[j] - lead[i][j - 1]);
    }
    return lead;
}
