/* The rows do not follow one another. */
int stone_game(int *piles, int n, int dp[][500])
{
    return dp[0][n - 1] > 0;
}
