#include <stdio.h>

int main(int argc, char **argv) {
    FILE *source = fopen(argv[1], "rb");
    if (!source) return 1;
    FILE *target = fopen(argv[2], "wb");
    fputc(fgetc(source), target);
    for (int pixel; (pixel = fgetc(source)) != EOF;) fputc(255 - pixel, target);
}
