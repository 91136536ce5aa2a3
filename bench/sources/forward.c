#include <stdio.h>

char wins[100000 + SPARE];

int main(void) {
    int n;
    if (scanf("%d", &n) != 1) return 1;
    for (int from = 0; from < n; from++)
        for (int root = 1; !wins[from] && from + root * root <= n; root++) wins[from + root * root] = 1;
    puts(wins[n] ? "true" : "false");
}
