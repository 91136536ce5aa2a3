// Keeps n in 16 bits.
#include <stdio.h>

static char wins[100001];

int main(void) {
    unsigned short n;
    if (scanf("%hu", &n) != 1) return 1;
    for (int heap = 1; heap <= n; heap++)
        for (int root = 1; root * root <= heap && !wins[heap]; root++) wins[heap] = !wins[heap - root * root];
    puts(wins[n] ? "true" : "false");
    return 0;
}
