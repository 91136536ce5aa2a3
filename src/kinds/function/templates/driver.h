/* What every C and C++ driver starts with. It comes before the student's code, so each name has a prefix. */
#ifdef __cplusplus
extern "C" {
#endif
/* <unistd.h> would take names such as `link` from the student, and `-std=c99` hides the others. */
int judge_dup(int) __asm__("dup");
int judge_dup2(int, int) __asm__("dup2");
FILE *judge_fdopen(int, const char *) __asm__("fdopen");
char *judge_strdup(const char *) __asm__("strdup");
#ifdef __cplusplus
}
#endif

/* The real standard output. Whatever else is printed, even before `main`, goes to standard error. */
static FILE *judge_output;

__attribute__((constructor(101))) static void judge_divert(void) {
    judge_output = judge_fdopen(judge_dup(1), "w");
    judge_dup2(2, 1);
}

/* A variable's words, and where each row of them ends. */
static struct judge_column {
    char **words;
    int *ends;
    int size, rows;
} *judge_columns;

static char *judge_unread, *judge_here;
static const char *judge_yes, *judge_no;

/* Makes room for one more. An array doubles whenever its count is a power of two. */
static inline void *judge_grow(void *items, int count, size_t size) {
    return count & (count - 1) ? items : realloc(items, (count ? 2 * (size_t)count : 1) * size);
}

static inline void judge_start(int variables, const char *yes, const char *no) {
    size_t size = 0;
    for (size_t room = 4096;; room *= 2) {
        judge_unread = (char *)realloc(judge_unread, room + 1);
        size += fread(judge_unread + size, 1, room - size, stdin);
        if (size < room) break;
    }
    judge_unread[size] = 0;
    judge_columns = (struct judge_column *)calloc(variables, sizeof *judge_columns);
    judge_yes = yes;
    judge_no = no;
}

/* Ends the text at `*from` at the first of `ends`, and moves past that. */
static inline char *judge_cut(char **from, const char *ends) {
    char *start = *from;
    *from += strcspn(start, ends);
    if (**from) *(*from)++ = 0;
    return start;
}

static inline void judge_line(void) { judge_here = judge_cut(&judge_unread, "\n"); }

static inline int judge_has_word(void) {
    while (*judge_here == ' ' || *judge_here == '\t') judge_here++;
    return *judge_here;
}

static inline void judge_keep(int variable, const char *ends) {
    struct judge_column *column = judge_columns + variable;
    column->words = (char **)judge_grow(column->words, column->size, sizeof(char *));
    column->words[column->size++] = judge_cut(&judge_here, ends);
}

static inline void judge_end_row(int variable) {
    struct judge_column *column = judge_columns + variable;
    column->ends = (int *)judge_grow(column->ends, column->rows, sizeof(int));
    column->ends[column->rows++] = column->size;
}

static inline void judge_take(int variable, long count) {
    while (count-- > 0) judge_has_word(), judge_keep(variable, " \t");
    judge_end_row(variable);
}

static inline void judge_skip(long count) {
    while (judge_has_word() && count-- > 0) judge_cut(&judge_here, " \t");
}

static inline int judge_word_is_not(const char *word) {
    judge_has_word();
    return strcspn(judge_here, " \t") != strlen(word) || strncmp(judge_here, word, strlen(word));
}

static inline int judge_line_is_not(const char *words) {
    for (const char *line = judge_unread;;) {
        line += strspn(line, " \t");
        words += strspn(words, " ");
        size_t length = strcspn(words, " ");
        if (strcspn(line, " \t\n") != length || strncmp(line, words, length)) return 1;
        if (!length) return 0;
        line += length;
        words += length;
    }
}

static inline int judge_has_line(void) { return judge_unread[strspn(judge_unread, " \t\n")]; }

static inline void judge_until(int variable, const char *word) {
    while (judge_word_is_not(word)) judge_keep(variable, " \t");
    judge_end_row(variable);
}

static inline void judge_rest(int variable) {
    while (judge_has_word()) judge_keep(variable, " \t");
    judge_end_row(variable);
}

static inline void judge_text(int variable) {
    judge_keep(variable, "");
    judge_end_row(variable);
}

static inline void judge_forget(int variable) { judge_columns[variable].size = judge_columns[variable].rows = 0; }

static inline int judge_size(int variable) { return judge_columns[variable].size; }
static inline int judge_rows(int variable) { return judge_columns[variable].rows; }
static inline int judge_row_start(int variable, int row) { return row ? judge_columns[variable].ends[row - 1] : 0; }
static inline long judge_number(int variable) { return atol(judge_columns[variable].words[judge_size(variable) - 1]); }

static inline int judge_int(char *word) { return atoi(word); }
static inline long long judge_long(char *word) { return atoll(word); }
static inline double judge_float(char *word) { return atof(word); }
static inline int judge_bool(char *word) { return atoi(word); }
static inline char *judge_string(char *word) { return judge_strdup(word); }

static inline void judge_print_int(FILE *file, int value) { fprintf(file, "%d", value); }
static inline void judge_print_long(FILE *file, long long value) { fprintf(file, "%lld", value); }
static inline void judge_print_float(FILE *file, double value) { fprintf(file, "%.17g", value); }
static inline void judge_print_bool(FILE *file, int value) { fputs(value ? judge_yes : judge_no, file); }
static inline void judge_print_string(FILE *file, const char *value) { fputs(value ? value : "(null)", file); }

/* What a function returns is the caller's to free, so it is no leak of the function's. */
#ifdef __cplusplus
extern "C"
#endif
void judge_ignore_leak(const void *block) __attribute__((weak));

static inline void judge_keep_result(const void *block) {
    static const void **kept;
    static int count;
    if (!judge_ignore_leak) return;
    kept = (const void **)judge_grow(kept, count, sizeof *kept);
    kept[count++] = block;
    judge_ignore_leak(kept);
}
