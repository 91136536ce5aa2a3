#include "bag.h"

static int counts[1000];

void bag_add(int item) { counts[item]++; }

int bag_count(int item) { return counts[item]; }
