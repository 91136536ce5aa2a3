// Each heap looks for a square that leaves a losing one.
#include <stdio.h>

static char wins[100001];

int main(void) {
    int n;
    if (scanf("%d", &n) != 1) return 1;
    for (int heap = 1; heap <= n; heap++)
        for (int root = 1; root * root <= heap && !wins[heap]; root++) wins[heap] = !wins[heap - root * root];
    puts(wins[n] ? "true" : "false");
    return 0;
}
