/* Arguments and results in C. Each list and row is allocated on its own, so the sanitizers know its bounds. */
#define JUDGE_ARRAYS(kind, T)                                                                            \
    static inline T *judge_##kind##_slice(int variable, int from, int to) {                              \
        T *items = malloc((to - from) * sizeof(T));                                                      \
        for (int at = from; at < to; at++) items[at - from] = judge_##kind(judge_columns[variable].words[at]); \
        return items;                                                                                    \
    }                                                                                                    \
    static inline T judge_##kind##_one(int variable) { return judge_##kind(judge_columns[variable].words[0]); } \
    static inline T *judge_##kind##_list(int variable) {                                                 \
        return judge_##kind##_slice(variable, 0, judge_size(variable));                                  \
    }                                                                                                    \
    static inline T **judge_##kind##_grid(int variable) {                                                \
        T **rows = malloc(judge_rows(variable) * sizeof(T *));                                           \
        for (int row = 0; row < judge_rows(variable); row++)                                             \
            rows[row] = judge_##kind##_slice(variable, judge_row_start(variable, row), judge_row_start(variable, row + 1)); \
        return rows;                                                                                     \
    }                                                                                                    \
    static inline void judge_print_##kind##_one(FILE *file, T value, const char *between) {              \
        judge_print_##kind(file, value);                                                                 \
    }                                                                                                    \
    static inline void judge_print_##kind##_list(FILE *file, T *items, int size, const char *between) {  \
        for (int at = 0; at < size; at++) {                                                              \
            if (at) fputs(between, file);                                                                \
            judge_print_##kind(file, items[at]);                                                         \
        }                                                                                                \
    }                                                                                                    \
    static inline void judge_print_##kind##_grid(FILE *file, T **rows, int size, int *sizes, const char *between) { \
        for (int row = 0; row < size; row++) {                                                           \
            if (row) fputs("\n", file);                                                                  \
            judge_print_##kind##_list(file, rows[row], sizes[row], between);                             \
        }                                                                                                \
    }

JUDGE_ARRAYS(int, int)
JUDGE_ARRAYS(long, long long)
JUDGE_ARRAYS(float, double)
JUDGE_ARRAYS(bool, _Bool)
JUDGE_ARRAYS(string, char *)

static inline int *judge_row_sizes(int variable) {
    int *sizes = malloc(judge_rows(variable) * sizeof(int));
    for (int row = 0; row < judge_rows(variable); row++)
        sizes[row] = judge_row_start(variable, row + 1) - judge_row_start(variable, row);
    return sizes;
}
