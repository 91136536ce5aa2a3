/* Fills a first row of its own. */
int stone_game(int *piles, int n, int **dp)
{
    dp[0] = calloc(n, sizeof(int));
    for (int i = n - 1; i >= 0; i--) {
        dp[i][i] = piles[i];
        for (int j = i + 1; j < n; j++) {
            int left = piles[i] - dp[i + 1][j], right = piles[j] - dp[i][j - 1];
            dp[i][j] = left > right ? left : right;
        }
    }
    return dp[0][n - 1] > 0;
}
