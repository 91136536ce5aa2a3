#include <stdio.h>

static int first[10001], next[20001], to[20001], length[20001], edges;
static long long longest;

static void link(int a, int b, int weight) {
    edges++;
    to[edges] = b, length[edges] = weight, next[edges] = first[a], first[a] = edges;
}

static long long height(int node, int parent) {
    long long best = 0, second = 0;
    for (int edge = first[node]; edge; edge = next[edge]) {
        if (to[edge] == parent) continue;
        long long down = length[edge] + height(to[edge], node);
        if (down > best) second = best, best = down;
        else if (down > second) second = down;
    }
    if (best + second > longest) longest = best + second;
    return best;
}

int main(void) {
    int n, a, b, weight;
    scanf("%d", &n);
    for (int i = 1; i < n; i++) {
        scanf("%d %d %d", &a, &b, &weight);
        link(a, b, weight);
        link(b, a, weight);
    }
    height(1, 0);
    printf("%lld\n", longest);
}
