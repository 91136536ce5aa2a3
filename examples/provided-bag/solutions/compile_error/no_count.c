#include "bag.h"

void bag_add(int item) {}
