// Both players take the larger end.
#include <stdio.h>

static int n, piles[500], lead[500][500];

int main(void) {
    if (scanf("%d", &n) != 1) return 1;
    for (int i = 0; i < n; i++)
        if (scanf("%d", &piles[i]) != 1) return 1;
    for (int i = n - 1; i >= 0; i--) {
        lead[i][i] = piles[i];
        for (int j = i + 1; j < n; j++)
            lead[i][j] = piles[i] >= piles[j] ? piles[i] - lead[i + 1][j] : piles[j] - lead[i][j - 1];
    }
    puts("1");
    for (int i = 0; i < n; i++)
        for (int j = i; j < n; j++) printf("%d%c", lead[i][j], j + 1 < n ? ' ' : '\n');
    return 0;
}
