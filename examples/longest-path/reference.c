#include <stdio.h>

static int first[10001], next[20001], to[20001], longest[10001], done[10001];

static int from(int node) {
    if (done[node]) return longest[node];
    done[node] = 1;
    for (int edge = first[node]; edge; edge = next[edge]) {
        int length = 1 + from(to[edge]);
        if (length > longest[node]) longest[node] = length;
    }
    return longest[node];
}

int main(void) {
    int n, m, a, best = 0;
    scanf("%d %d", &n, &m);
    for (int edge = 1; edge <= m; edge++) {
        scanf("%d %d", &a, &to[edge]);
        next[edge] = first[a], first[a] = edge;
    }
    for (int node = n; node >= 1; node--)
        if (from(node) > best) best = from(node);
    printf("%d\n", best);
}
