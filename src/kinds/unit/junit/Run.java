package judge_driver;

import com.sun.management.OperatingSystemMXBean;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/** Lists or runs tests. `protocol.rs` describes what it reads and prints. Its arguments are the versions of JUnit. */
public final class Run {
    /** The most characters of a message or an output that are reported. */
    private static final int EXCERPT = 4000;

    private final OperatingSystemMXBean system = (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
    private final OutputStream reports = new FileOutputStream(FileDescriptor.out);
    private final Map<String, Framework> frameworks = new HashMap<>();
    private final Map<String, byte[]> classes = new HashMap<>();
    private final String token;
    private final long cpuLimit;
    private final long outputLimit;
    private final List<String> keys;
    /** The classes of the file whose tests are listed. */
    private final List<String> listed;
    /** Where resources and the staff's classes are found. */
    private final URL[] places;
    /** The process's CPU time when the test under way began, or -1. */
    private long started = -1;

    private Run(InputStream in) throws IOException {
        List<String> settings = Wire.readTexts(in);
        token = settings.get(0);
        cpuLimit = Long.parseLong(settings.get(2)) * 1000;
        outputLimit = Long.parseLong(settings.get(3));
        keys = Wire.readTexts(in);
        List<String> names = Wire.readTexts(in);
        List<byte[]> codes = Wire.readList(in);
        for (int at = 0; at < names.size(); at++) {
            classes.put(names.get(at), codes.get(at));
        }
        listed = Wire.readTexts(in);
        List<String> paths = Wire.readTexts(in);
        places = new URL[paths.size()];
        for (int at = 0; at < places.length; at++) {
            places[at] = new File(paths.get(at)).toURI().toURL();
        }
        in.close();
    }

    public static void main(String[] versions) throws Exception {
        Run run = new Run(new BufferedInputStream(System.in));
        for (String version : versions) {
            run.frameworks.put(version, working(version));
        }
        run.report("ready");
        if (run.keys.isEmpty()) {
            run.list();
            run.report("listed");
        } else {
            run.runAll();
        }
        Runtime.getRuntime().halt(0);
    }

    /** Running an example also keeps the framework's own start out of the first test's time. */
    private static Framework working(String version) throws ReflectiveOperationException {
        Framework framework = (Framework) Class.forName("judge_driver." + version).getConstructor().newInstance();
        if (framework.list(framework.example()).size() != 1) {
            throw new IllegalStateException(version + " does not find a test");
        }
        return framework;
    }

    private synchronized void report(Object... fields) {
        try {
            Wire.report(reports, token, fields);
        } catch (IOException error) {
            Runtime.getRuntime().halt(1);
        }
    }

    private ClassLoader newLoader() {
        ClassLoader loader = new TestLoader(classes, places);
        Thread.currentThread().setContextClassLoader(loader);
        return loader;
    }

    private void list() throws ClassNotFoundException {
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
        System.setIn(InputStream.nullInputStream());
        for (String name : listed) {
            for (Map.Entry<String, Framework> framework : frameworks.entrySet()) {
                for (String[] test : framework.getValue().list(newLoader().loadClass(name))) {
                    report("test", String.join(" ", framework.getKey(), name, test[0].replace('\n', '\0')), test[1], test[2], test[3]);
                }
            }
        }
    }

    private void runAll() {
        Thread watchdog = new Thread(new Watchdog());
        watchdog.setDaemon(true);
        watchdog.start();
        List<Object> before = sharedState();
        for (String key : keys) {
            runOne(key.split("\n"));
            // The later tests get a new JVM, so that none sees what another has left.
            if (!sharedState().equals(before)) {
                return;
            }
        }
    }

    private void runOne(String[] chain) {
        Output output = new Output();
        System.setOut(new PrintStream(output, true, StandardCharsets.UTF_8));
        System.setErr(new PrintStream(output, true, StandardCharsets.UTF_8));
        System.setIn(new ByteArrayInputStream(new byte[0]));
        Thread.interrupted();
        synchronized (this) {
            report("start");
            started = cpu();
        }
        Result result = new Result();
        try {
            ClassLoader loader = newLoader();
            for (String key : chain) {
                String[] parts = key.split(" ", 3);
                result = new Result();
                frameworks.get(parts[0]).run(loader.loadClass(parts[1]), parts[2].replace('\0', '\n'), result);
            }
        } catch (Throwable error) {
            result.fail(error);
        }
        end(result.status, result.message(classes.keySet()), output.start.toString(StandardCharsets.UTF_8));
    }

    private long cpu() {
        return system.getProcessCpuTime() / 1000;
    }

    private synchronized void end(String status, String message, String output) {
        report("end", status, cpu() - started, 0, message.substring(0, Math.min(message.length(), EXCERPT)), output);
        started = -1;
    }

    private synchronized void stop(String status) {
        if (started >= 0) {
            end(status, "", "");
        }
        Runtime.getRuntime().halt(0);
    }

    /** What a new class loader does not renew. */
    private static List<Object> sharedState() {
        List<Object> state = new ArrayList<>();
        state.add(Thread.activeCount());
        state.add(Locale.getDefault());
        state.add(new HashMap<>(System.getProperties()));
        state.add(new File("/tmp").lastModified());
        addFiles(new File("."), state);
        return state;
    }

    private static void addFiles(File file, List<Object> state) {
        state.add(List.of(file, file.lastModified(), file.length()));
        File[] inside = file.listFiles();
        for (int at = 0; inside != null && at < inside.length; at++) {
            addFiles(inside[at], state);
        }
    }

    private final class Output extends OutputStream {
        final ByteArrayOutputStream start = new ByteArrayOutputStream();
        private long size;

        @Override
        public void write(int one) {
            write(new byte[] {(byte) one}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int from, int count) {
            start.write(bytes, from, Math.min(count, EXCERPT - start.size()));
            size += count;
            if (size > outputLimit) {
                stop("output");
            }
        }
    }

    /** Ends a test that hangs sooner than the sandbox, whose limit also covers the JVM's start. */
    private final class Watchdog implements Runnable {
        @Override
        public void run() {
            while (true) {
                LockSupport.parkNanos(50_000_000);
                synchronized (Run.this) {
                    if (started >= 0 && cpu() - started > cpuLimit) {
                        stop("absent");
                    }
                }
            }
        }
    }
}
