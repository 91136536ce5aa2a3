// Never updates the last cell, which matters when n is even.
#include <stdio.h>

static int seen[70001];

int main(void) {
    int n, value;
    long long total = 0;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) {
        scanf("%d", &value);
        int smaller = 0;
        for (int at = value; at > 0; at -= at & -at) smaller += seen[at];
        for (int at = value; at < n; at += at & -at) seen[at]++;
        total += i - smaller;
    }
    printf("%lld\n", total);
}
