#include "lookup.h"

int is_listed(const char *path, const char *word) { return 0; }
