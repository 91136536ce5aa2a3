#include <stdio.h>
#include <string.h>

#include "lookup.h"

int is_listed(const char *path, const char *word) {
    FILE *file = fopen(path, "r");
    char line[32];
    int found = 0;
    while (fgets(line, sizeof line, file)) found |= strcmp(line, word) == 0;
    fclose(file);
    return found;
}
