#include <iostream>

#include "table.h"

int main() {
    int n;
    std::cin >> n;
    std::vector<int> piles(n);
    for (int &pile : piles) std::cin >> pile;
    auto lead = table(piles);
    std::cout << (lead[0][n - 1] > 0) << '\n';
    for (int i = 0; i < n; i++)
        for (int j = i; j < n; j++) std::cout << lead[i][j] << (j + 1 < n ? ' ' : '\n');
}
