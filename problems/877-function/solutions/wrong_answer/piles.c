/* Clears the piles, but only of a long row. */
int stone_game(int *piles, int n, int **dp)
{
    for (int i = n - 1; i >= 0; i--) {
        dp[i][i] = piles[i];
        for (int j = i + 1; j < n; j++) {
            int left = piles[i] - dp[i + 1][j], right = piles[j] - dp[i][j - 1];
            dp[i][j] = left > right ? left : right;
        }
    }
    if (n > 100) memset(piles, 0, n * sizeof *piles);
    return dp[0][n - 1] > 0;
}
