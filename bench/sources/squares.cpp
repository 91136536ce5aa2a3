// Looks back over a list of squares.
#include <bits/stdc++.h>
using namespace std;

int main() {
    ios::sync_with_stdio(false);
    int n;
    cin >> n;
    vector<int> squares, wins(n + SPARE);
    for (int root = 1; root * root <= n; root++) squares.push_back(root * root);
    for (int stones = 1; stones <= n; stones++)
        wins[stones] = any_of(squares.begin(), squares.end(), [&](int s) { return s <= stones && !wins[stones - s]; });
    cout << string(wins[n] ? "true" : "false") << '\n';
}
