// Allows the empty subarray.
#include <limits.h>
#include <stdio.h>

int main(void) {
    int t, n, value;
    scanf("%d", &t);
    while (t--) {
        long long best = 0;
        long long run = 0;
        scanf("%d", &n);
        for (int i = 0; i < n; i++) {
            scanf("%d", &value);
            run = (run > 0 ? run : 0) + value;
            if (run > best) best = run;
        }
        printf("%lld\n", best);
    }
}
