import java.io.PrintWriter;

/** What every Java driver starts with. Its names are spelled out, since the student's classes may hide others. */
final class judge_driver {
    /** A variable's words, as offsets in the input, and where each row of them ends. */
    static final class JudgeColumn {
        int[] bounds = new int[2], ends = new int[1];
        int size, rows;
    }

    static byte[] input;
    static int here, lineEnd = -1;
    static JudgeColumn[] columns;
    static String yes, no;

    public static void main(String[] arguments) throws Throwable {
        // Whatever else is printed goes to standard error.
        PrintWriter out = new PrintWriter(System.out);
        System.setOut(System.err);
        judge_drive(out);
        out.flush();
    }

    static void start(int variables, String yesWord, String noWord) throws java.io.IOException {
        input = System.in.readAllBytes();
        columns = new JudgeColumn[variables];
        for (int at = 0; at < variables; at++) columns[at] = new JudgeColumn();
        yes = yesWord;
        no = noWord;
    }

    static void line() {
        here = lineEnd = java.lang.Math.min(lineEnd + 1, input.length);
        while (lineEnd < input.length && input[lineEnd] != '\n') lineEnd++;
    }

    static boolean hasWord() {
        while (here < lineEnd && input[here] <= ' ') here++;
        return here < lineEnd;
    }

    static void keep(JudgeColumn column, boolean wholeLine) {
        if (2 * column.size == column.bounds.length) column.bounds = java.util.Arrays.copyOf(column.bounds, 4 * column.size);
        column.bounds[2 * column.size] = here;
        while (here < lineEnd && (wholeLine || input[here] > ' ')) here++;
        column.bounds[2 * column.size++ + 1] = here;
    }

    static void endRow(JudgeColumn column) {
        if (column.rows == column.ends.length) column.ends = java.util.Arrays.copyOf(column.ends, 2 * column.rows);
        column.ends[column.rows++] = column.size;
    }

    static void take(int variable, long count) {
        for (; count > 0; count--) {
            hasWord();
            keep(columns[variable], false);
        }
        endRow(columns[variable]);
    }

    static void skip(long count) {
        while (hasWord() && count-- > 0) {
            while (here < lineEnd && input[here] > ' ') here++;
        }
    }

    /** Where `word` ends, if it is the next word from `at` on its line, and else -1. */
    static int after(int at, String word) {
        while (at < input.length && input[at] <= ' ' && input[at] != '\n') at++;
        for (int index = 0; index < word.length(); index++) {
            if (at == input.length || input[at++] != word.charAt(index)) return -1;
        }
        return at == input.length || input[at] <= ' ' ? at : -1;
    }

    static boolean word_is_not(String word) {
        return after(here, word) < 0;
    }

    static boolean line_is_not(String words) {
        int at = java.lang.Math.min(lineEnd + 1, input.length);
        for (String word : words.concat(" ").split(" ", -1)) {
            if ((at = after(at, word)) < 0) return true;
        }
        return false;
    }

    static boolean has_line() {
        int at = lineEnd + 1;
        while (at < input.length && input[at] <= ' ') at++;
        return at < input.length;
    }

    static void until(int variable, String word) {
        while (hasWord() && word_is_not(word)) keep(columns[variable], false);
        endRow(columns[variable]);
    }

    static void rest(int variable) {
        while (hasWord()) keep(columns[variable], false);
        endRow(columns[variable]);
    }

    static void text(int variable) {
        keep(columns[variable], true);
        endRow(columns[variable]);
    }

    static void forget(int variable) {
        columns[variable].size = columns[variable].rows = 0;
    }

    static String word(int variable, int at) {
        int[] bounds = columns[variable].bounds;
        return new String(input, bounds[2 * at], bounds[2 * at + 1] - bounds[2 * at], java.nio.charset.StandardCharsets.ISO_8859_1);
    }

    static long number(int variable) {
        return Long.parseLong(word(variable, columns[variable].size - 1));
    }

    static Object slice(int variable, Class<?> type, int from, int to) {
        Object items = java.lang.reflect.Array.newInstance(type, to - from);
        for (int at = 0; at < to - from; at++) {
            String word = word(variable, from + at);
            if (type == int.class) ((int[]) items)[at] = Integer.parseInt(word);
            else if (type == long.class) ((long[]) items)[at] = Long.parseLong(word);
            else if (type == double.class) ((double[]) items)[at] = Double.parseDouble(word);
            else if (type == boolean.class) ((boolean[]) items)[at] = Integer.parseInt(word) == 1;
            else ((String[]) items)[at] = word;
        }
        return items;
    }

    static Object one(int variable, Class<?> type) {
        return java.lang.reflect.Array.get(slice(variable, type, 0, 1), 0);
    }

    static Object list(int variable, Class<?> type) {
        return slice(variable, type, 0, columns[variable].size);
    }

    static Object grid(int variable, Class<?> type) {
        JudgeColumn column = columns[variable];
        Object[] rows = (Object[]) java.lang.reflect.Array.newInstance(type, column.rows, 0);
        for (int row = 0; row < rows.length; row++)
            rows[row] = slice(variable, type, row == 0 ? 0 : column.ends[row - 1], column.ends[row]);
        return rows;
    }

    /** To unbox a `null` would throw, and so pass for an error of the student's own. */
    static <T> T present(T value) {
        if (value == null) throw new java.lang.Error("the call returned null");
        return value;
    }

    static boolean is_of_class(Throwable error, String name) {
        Class<?> type = error.getClass();
        while (type != null && !type.getSimpleName().equals(name)) type = type.getSuperclass();
        return type != null;
    }

    /** A tuple is an array, a list, a map's entry, or an object with so many fields. Anything else matches no answer. */
    static Object[] members(Object tuple, int count) throws IllegalAccessException {
        java.util.List<Object> members = new java.util.ArrayList<>();
        if (tuple instanceof java.util.Collection) {
            members.addAll((java.util.Collection<?>) tuple);
        } else if (tuple instanceof java.util.Map.Entry) {
            members.add(((java.util.Map.Entry<?, ?>) tuple).getKey());
            members.add(((java.util.Map.Entry<?, ?>) tuple).getValue());
        } else if (tuple != null && tuple.getClass().isArray()) {
            for (int at = 0; at < java.lang.reflect.Array.getLength(tuple); at++) members.add(java.lang.reflect.Array.get(tuple, at));
        } else if (tuple != null) {
            for (java.lang.reflect.Field field : tuple.getClass().getDeclaredFields()) {
                boolean isOwn = !field.isSynthetic() && !java.lang.reflect.Modifier.isStatic(field.getModifiers());
                if (isOwn && field.trySetAccessible()) members.add(field.get(tuple));
            }
        }
        if (members.size() == count) return members.toArray();
        return java.util.Collections.nCopies(count, "<not " + count + " values>").toArray(new Object[0]);
    }

    static void print(PrintWriter out, Object value, int depth, String between) {
        if (value instanceof java.util.Collection) value = ((java.util.Collection<?>) value).toArray();
        if (depth == 0) {
            out.print(value instanceof Boolean ? ((Boolean) value ? yes : no) : value);
        } else if (value == null || !value.getClass().isArray()) {
            out.print("<" + value + ">");
        } else {
            for (int at = 0, size = java.lang.reflect.Array.getLength(value); at < size; at++) {
                if (at > 0) out.print(depth == 1 ? between : "\n");
                print(out, java.lang.reflect.Array.get(value, at), depth - 1, between);
            }
        }
    }
}
