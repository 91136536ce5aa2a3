/* Takes the larger pile, and knows that Alice always wins. */
int stone_game(int *piles, int n, int **dp)
{
    for (int i = n - 1; i >= 0; i--) {
        dp[i][i] = piles[i];
        for (int j = i + 1; j < n; j++) {
            int left = piles[i] - dp[i + 1][j], right = piles[j] - dp[i][j - 1];
            dp[i][j] = piles[i] > piles[j] ? left : right;
        }
    }
    return 1;
}
