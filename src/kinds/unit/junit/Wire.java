package judge_driver;

import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Lists of fields, as `protocol.rs` describes them. */
final class Wire {
    static List<byte[]> readList(InputStream in) throws IOException {
        List<byte[]> fields = new ArrayList<>();
        for (int left = readNumber(in); left > 0; left--) {
            fields.add(in.readNBytes(readNumber(in)));
        }
        return fields;
    }

    static List<String> readTexts(InputStream in) throws IOException {
        List<String> texts = new ArrayList<>();
        for (byte[] field : readList(in)) {
            texts.add(new String(field, StandardCharsets.UTF_8));
        }
        return texts;
    }

    private static int readNumber(InputStream in) throws IOException {
        int number = 0;
        for (int digit = in.read(); digit != '\n'; digit = in.read()) {
            if (digit < 0) {
                throw new EOFException();
            }
            number = number * 10 + digit - '0';
        }
        return number;
    }

    static void report(OutputStream out, String token, Object... fields) throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        line.write(("\n" + token).getBytes(StandardCharsets.UTF_8));
        for (Object field : fields) {
            line.write(' ');
            for (byte part : field instanceof byte[] ? (byte[]) field : field.toString().getBytes(StandardCharsets.UTF_8)) {
                line.write(Character.forDigit(part >> 4 & 15, 16));
                line.write(Character.forDigit(part & 15, 16));
            }
        }
        line.write('\n');
        line.writeTo(out);
    }
}
