// Fills the table from its last row up.
#include <stdio.h>

static int piles[500];
static int lead[500][500];

int main(void) {
    int n;
    if (scanf("%d", &n) != 1) return 1;
    for (int i = 0; i < n; i++)
        if (scanf("%d", &piles[i]) != 1) return 1;
    for (int i = n - 1; i >= 0; i--) {
        lead[i][i] = piles[i];
        for (int j = i + 1; j < n; j++) {
            int left = piles[i] - lead[i + 1][j], right = piles[j] - lead[i][j - 1];
            lead[i][j] = left > right ? left : right;
        }
    }
    printf("%d\n", lead[0][n - 1] > 0);
    for (int i = 0; i < n; i++)
        for (int j = i; j < n; j++) printf("%d%c", lead[i][j], j + 1 < n ? ' ' : '\n');
    return 0;
}
