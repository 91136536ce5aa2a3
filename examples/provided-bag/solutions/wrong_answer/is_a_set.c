#include "bag.h"

static int counts[1000];

void bag_add(int item) { counts[item] = 1; }

int bag_count(int item) { return counts[item]; }
