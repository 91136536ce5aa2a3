#include <stdio.h>
#include <string.h>

static char text[100001], word[100001];
static int border[100001];

int main(void) {
    scanf("%s %s", text, word);
    int n = strlen(text), m = strlen(word), count = 0;
    for (int i = 1, k = 0; i < m; i++) {
        while (k > 0 && word[i] != word[k]) k = border[k];
        border[i + 1] = k += word[i] == word[k];
    }
    for (int i = 0, k = 0; i < n; i++) {
        while (k > 0 && text[i] != word[k]) k = border[k];
        k += text[i] == word[k];
        if (k == m) count++, k = border[k];
    }
    printf("%d\n", count);
}
