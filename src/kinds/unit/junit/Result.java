package judge_driver;

import java.util.Set;

/** How a test ended. Its first failure counts. */
final class Result {
    private static final int FRAMES = 4;

    String status = "absent";
    Throwable error;

    void pass() {
        if (status.equals("absent")) {
            status = "passed";
        }
    }

    void skip() {
        if (error == null) {
            status = "skipped";
        }
    }

    void fail(Throwable cause) {
        if (error == null) {
            error = cause;
            status = cause instanceof AssertionError ? "failed" : "error";
        }
    }

    /** Shows only the frames that are in these classes. */
    String message(Set<String> classes) {
        StringBuilder message = new StringBuilder();
        Throwable cause = error;
        for (int depth = 0; cause != null && depth < 3; depth++, cause = cause.getCause()) {
            message.append(depth == 0 ? "" : "Caused by: ").append(cause).append('\n');
            int shown = 0;
            for (StackTraceElement frame : cause.getStackTrace()) {
                if (classes.contains(frame.getClassName()) && shown++ < FRAMES) {
                    message.append("    at ").append(frame).append('\n');
                }
            }
        }
        return message.toString();
    }
}
