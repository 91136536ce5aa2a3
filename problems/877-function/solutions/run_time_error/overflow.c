/* Starts each maximum from INT_MIN, and then subtracts that. */
int stone_game(int *piles, int n, int **dp)
{
    for (int i = n - 1; i >= 0; i--) {
        dp[i][i] = piles[i];
        for (int j = i + 1; j < n; j++) {
            int best = INT_MIN, moves[] = {piles[i] - dp[i + 1][j], piles[j] - dp[i][j - 1]};
            for (int k = 0; k < 2; k++) {
                int gain = moves[k] - best;
                if (gain > 0 || k == 0) best = moves[k];
            }
            dp[i][j] = best;
        }
    }
    return dp[0][n - 1] > 0;
}
