/* Plays every game out, and remembers nothing. */
#include <stdio.h>

int wins(int stones) {
    for (int root = 1; root * root <= stones; root++)
        if (!wins(stones - root * root)) return 1;
    return 0;
}

int main(void) {
    int n;
    scanf("%d", &n);
    puts(wins(n) ? "true" : "false");
}
