// Tries every game, which takes 2^n steps.
#include <stdio.h>

static int n, piles[500];

static int lead(int i, int j) {
    if (i == j) return piles[i];
    int left = piles[i] - lead(i + 1, j), right = piles[j] - lead(i, j - 1);
    return left > right ? left : right;
}

int main(void) {
    if (scanf("%d", &n) != 1) return 1;
    for (int i = 0; i < n; i++)
        if (scanf("%d", &piles[i]) != 1) return 1;
    printf("%d\n", lead(0, n - 1) > 0);
    for (int i = 0; i < n; i++)
        for (int j = i; j < n; j++) printf("%d%c", lead(i, j), j + 1 < n ? ' ' : '\n');
    return 0;
}
