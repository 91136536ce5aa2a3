#include <limits.h>
#include <stdio.h>

int main(void) {
    int n, value, largest = INT_MIN;
    if (scanf("%d", &n) != 1) return 1;
    for (int i = 0; i < n; i++)
        if (scanf("%d", &value) == 1 && value > largest) largest = value;
    printf("%d\n", largest);
    return 0;
}
