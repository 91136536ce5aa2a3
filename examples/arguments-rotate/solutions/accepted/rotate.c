#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
    if (argc != 2 || argv[1][strspn(argv[1], "0123456789")]) {
        printf("Usage: %s STEPS\n", "rotate");
        return 1;
    }
    char word[32];
    scanf("%31s", word);
    int steps = atoi(argv[1]) % strlen(word);
    printf("%s%.*s\n", word + steps, steps, word);
}
