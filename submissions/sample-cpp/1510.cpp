#include <cstdio>

bool wins[100001];

int main() {
    int n;
    std::scanf("%d", &n);
    for (int from = 0; from < n; from++)
        for (int root = 1; !wins[from] && from + root * root <= n; root++) wins[from + root * root] = true;
    std::puts(wins[n] ? "TRUE" : "FALSE");
}
