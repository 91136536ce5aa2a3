#include <stdio.h>

#include "bag.h"

int main(void) {
    int size, item;
    if (scanf("%d", &size) != 1) return 1;
    while (size-- > 0 && scanf("%d", &item) == 1) {
        bag_add(item);
        printf("%d\n", bag_count(item));
    }
}
