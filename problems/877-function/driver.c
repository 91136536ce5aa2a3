/* Calls the function, checks what it must leave alone, and prints what a whole program for 877 would. */
static void judge_drive(FILE *out)
{
    int n;
    if (scanf("%d", &n) != 1) abort();
    int *piles = malloc(n * sizeof *piles), *given = malloc(n * sizeof *given);
    int **dp = malloc(n * sizeof *dp), **rows = malloc(n * sizeof *rows);
    for (int i = 0; i < n; i++) {
        if (scanf("%d", &given[i]) != 1) abort();
        piles[i] = given[i];
        /* Each row is a block of its own, so that the sanitizers see its ends. */
        dp[i] = rows[i] = calloc(n, sizeof(int));
    }

    int result = FUNCTION(piles, n, dp);

    /* Every block is read, so that the sanitizers see if one was freed. */
    int piles_changed = 0, rows_changed = 0;
    for (int i = 0; i < n; i++) {
        piles_changed |= piles[i] != given[i];
        rows_changed |= dp[i] != rows[i];
        (void)*(volatile int *)rows[i];
    }
    if (piles_changed) fputs("broken piles\n", out);
    if (rows_changed) fputs("broken rows\n", out);
    if (piles_changed || rows_changed) return;

    fprintf(out, "%d\n", result);
    for (int i = 0; i < n; i++)
        for (int j = i; j < n; j++) fprintf(out, "%d%c", rows[i][j], j + 1 < n ? ' ' : '\n');
}
