#include "bag.h"

void bag_add(int item) {}

int bag_count(int item) { return 0; }
