/* Items are from 0 to 999. */
void bag_add(int item);
int bag_count(int item);
