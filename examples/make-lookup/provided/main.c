#include <stdio.h>

#include "lookup.h"

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    puts(is_listed(argv[1], argv[2]) ? "listed" : "not listed");
}
