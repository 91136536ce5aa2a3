// The recursion as it stands, with a memo.
#include <cstdio>

static int n, piles[500], memo[500][500];
static bool known[500][500];

static int lead(int i, int j) {
    if (i == j) return piles[i];
    if (!known[i][j]) {
        int left = piles[i] - lead(i + 1, j), right = piles[j] - lead(i, j - 1);
        memo[i][j] = left > right ? left : right;
        known[i][j] = true;
    }
    return memo[i][j];
}

int main() {
    if (std::scanf("%d", &n) != 1) return 1;
    for (int i = 0; i < n; i++)
        if (std::scanf("%d", &piles[i]) != 1) return 1;
    std::printf("%d\n", lead(0, n - 1) > 0);
    for (int i = 0; i < n; i++)
        for (int j = i; j < n; j++) std::printf("%d%c", lead(i, j), j + 1 < n ? ' ' : '\n');
}
