#include <bits/stdc++.h>
using namespace std;

int main() {
    int n;
    cin >> n;
    vector<bool> wins(n + SPARE);
    for (int from = 0; from < n; from++)
        for (int root = 1; !wins[from] && from + root * root <= n; root++) wins[from + root * root] = true;
    cout << (wins[n] ? "true" : "false") << endl;
}
