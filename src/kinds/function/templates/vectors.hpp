// Arguments and results in C++.
template <class T, class Parse> std::vector<T> judge_slice(int variable, Parse parse, int from, int to) {
    std::vector<T> items(to - from);
    for (int at = from; at < to; at++) items[at - from] = parse(judge_columns[variable].words[at]);
    return items;
}

template <class T, class Parse> T judge_one(int variable, Parse parse) { return parse(judge_columns[variable].words[0]); }

template <class T, class Parse> std::vector<T> judge_list(int variable, Parse parse) {
    return judge_slice<T>(variable, parse, 0, judge_size(variable));
}

template <class T, class Parse> std::vector<std::vector<T>> judge_grid(int variable, Parse parse) {
    std::vector<std::vector<T>> rows(judge_rows(variable));
    for (int row = 0; row < judge_rows(variable); row++)
        rows[row] = judge_slice<T>(variable, parse, judge_row_start(variable, row), judge_row_start(variable, row + 1));
    return rows;
}

static inline void judge_print(FILE *file, int value, const char *) { judge_print_int(file, value); }
static inline void judge_print(FILE *file, long long value, const char *) { judge_print_long(file, value); }
static inline void judge_print(FILE *file, double value, const char *) { judge_print_float(file, value); }
static inline void judge_print(FILE *file, bool value, const char *) { judge_print_bool(file, value); }
static inline void judge_print(FILE *file, const std::string &value, const char *) {
    fwrite(value.data(), 1, value.size(), file);
}

template <class T> void judge_print(FILE *file, const std::vector<T> &items, const char *between) {
    for (size_t at = 0; at < items.size(); at++) {
        if (at) fputs(between, file);
        judge_print(file, items[at], between);
    }
}

template <class T> void judge_print(FILE *file, const std::vector<std::vector<T>> &rows, const char *between) {
    for (size_t row = 0; row < rows.size(); row++) {
        if (row) fputs("\n", file);
        judge_print(file, rows[row], between);
    }
}

