package judge_driver_lines;

import java.io.IOException;
import java.io.InputStream;

/** Standard input as a keyboard gives it: no read goes past the end of a line. */
public final class judge_driver_input extends InputStream {
    public static final InputStream in = new judge_driver_input();

    @Override
    public int read() throws IOException {
        return System.in.read();
    }

    @Override
    public int read(byte[] bytes, int start, int most) throws IOException {
        System.in.mark(256);
        int size = System.in.read(bytes, start, Math.min(most, 256));
        for (int line = 1; line < size; line++) {
            if (bytes[start + line - 1] == '\n') {
                System.in.reset();
                return System.in.read(bytes, start, line);
            }
        }
        return size;
    }

    @Override
    public void close() throws IOException {
        System.in.close();
    }
}
