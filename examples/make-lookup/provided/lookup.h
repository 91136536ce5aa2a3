int is_listed(const char *path, const char *word);
