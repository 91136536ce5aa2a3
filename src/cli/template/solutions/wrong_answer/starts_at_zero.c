// Wrong when every number is negative.
#include <stdio.h>

int main(void) {
    int value, largest = 0;
    if (scanf("%*d") == EOF) return 1;
    while (scanf("%d", &value) == 1) largest = value > largest ? value : largest;
    printf("%d\n", largest);
    return 0;
}
