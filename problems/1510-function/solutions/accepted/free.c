bool judge_winnability(int n)
{
    bool *wins = calloc(n + 1, sizeof *wins);
    for (int heap = 0; heap < n; heap++)
        for (int root = 1; !wins[heap] && heap + root * root <= n; root++)
            wins[heap + root * root] = true;
    return wins[n];
}
