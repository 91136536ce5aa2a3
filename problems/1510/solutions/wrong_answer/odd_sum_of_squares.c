// "Alice wins if n is a sum of an odd number of squares." Five ones make 5, yet 5 loses: Bob chooses squares too.
#include <stdio.h>

static char odd[100001], even[100001] = {1};

int main(void) {
    int n;
    if (scanf("%d", &n) != 1) return 1;
    for (int heap = 1; heap <= n; heap++)
        for (int root = 1; root * root <= heap && !(odd[heap] && even[heap]); root++) {
            odd[heap] |= even[heap - root * root];
            even[heap] |= odd[heap - root * root];
        }
    puts(odd[n] ? "true" : "false");
    return 0;
}
