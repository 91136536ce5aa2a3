/* Tries only the squares up to 100 * 100. */
#include <stdio.h>

char wins[100001];

int main(void) {
    int n;
    scanf("%d", &n);
    for (int stones = 1; stones <= n; stones++)
        for (int root = 1; root <= 100 && root * root <= stones; root++) wins[stones] |= !wins[stones - root * root];
    puts(wins[n] ? "true" : "false");
}
