// Keeps a copy of the whole table for every heap.
#include <iostream>
#include <vector>

int main() {
    int n;
    std::cin >> n;
    std::vector<std::vector<char>> history{std::vector<char>(n + 1)};
    for (int stones = 1; stones <= n; stones++) {
        std::vector<char> wins = history.back();
        for (int root = 1; root * root <= stones; root++) wins[stones] |= !wins[stones - root * root];
        history.push_back(wins);
    }
    std::cout << (history[n][n] ? "true" : "false") << '\n';
}
