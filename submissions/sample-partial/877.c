/* The table's cells are too narrow for long rows. */
#include <stdio.h>

int piles[500];
short lead[501][500];

int main(void) {
    int n;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%d", &piles[i]);
    for (int i = n - 1; i >= 0; i--)
        for (int j = i; j < n; j++) {
            int left = piles[i] - lead[i + 1][j], right = i == j ? left : piles[j] - lead[i][j - 1];
            lead[i][j] = left > right ? left : right;
        }
    printf("%d\n", lead[0][n - 1] > 0);
    for (int i = 0; i < n; i++)
        for (int j = i; j < n; j++) printf("%d%c", lead[i][j], j + 1 < n ? ' ' : '\n');
}
