bool judge_winnability(int n, bool *memo)
{
    return memo[n];
}
