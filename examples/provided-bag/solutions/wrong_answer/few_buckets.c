#include "bag.h"

static int counts[2];

void bag_add(int item) { counts[item % 2]++; }

int bag_count(int item) { return counts[item % 2]; }
