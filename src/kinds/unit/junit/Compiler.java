package judge_driver;

import java.io.BufferedInputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/** A javac that stays running and compiles tests against one submission after another. It runs none of their code. */
public final class Compiler {
    private static final Path WORK = Path.of("work");
    private static final Path SOURCES = WORK.resolve("sources");
    private static final Path OUT = WORK.resolve("out");
    private static final List<String> OPTIONS = List.of("-proc:none", "-nowarn", "-Xprefer:source", "-XDstringConcat=inline");

    /** Its arguments are the jars. */
    public static void main(String[] jars) throws IOException {
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        StandardJavaFileManager files = javac.getStandardFileManager(null, null, StandardCharsets.UTF_8);
        List<Path> classPath = Stream.of(jars).map(Path::of).collect(Collectors.toList());
        classPath.add(WORK.resolve("classes"));
        InputStream in = new BufferedInputStream(System.in);
        OutputStream out = new FileOutputStream(FileDescriptor.out);
        while (true) {
            String token = Wire.readTexts(in).get(0);
            List<Path> sources = Wire.readTexts(in).stream().map(SOURCES::resolve).collect(Collectors.toList());
            layOut(Wire.readTexts(in), Wire.readList(in));
            files.setLocationFromPaths(StandardLocation.CLASS_PATH, classPath);
            files.setLocationFromPaths(StandardLocation.SOURCE_PATH, List.of(SOURCES));
            files.setLocationFromPaths(StandardLocation.CLASS_OUTPUT, List.of(OUT));
            Recording recording = new Recording(files);
            StringWriter said = new StringWriter();
            boolean compiles =
                    javac.getTask(said, recording, null, OPTIONS, null, files.getJavaFileObjectsFromPaths(sources)).call();
            for (String[] made : compiles ? recording.made : List.<String[]>of()) {
                byte[] code = Files.readAllBytes(OUT.resolve(made[0].replace('.', '/') + ".class"));
                Wire.report(out, token, "class", made[0], made[1], code);
            }
            Wire.report(out, token, compiles ? "compiled" : "failed", said.toString().replace(SOURCES + "/", ""));
            // The next request may have another file of the same name and time.
            files.flush();
            try (Stream<Path> all = Files.walk(WORK)) {
                for (Path path : all.sorted(Comparator.reverseOrder()).collect(Collectors.toList())) {
                    Files.delete(path);
                }
            }
        }
    }

    private static void layOut(List<String> names, List<byte[]> contents) throws IOException {
        Files.createDirectories(OUT);
        Files.createDirectories(WORK.resolve("classes"));
        for (int at = 0; at < names.size(); at++) {
            Path path = WORK.resolve(names.get(at));
            Files.createDirectories(path.getParent());
            Files.write(path, contents.get(at));
        }
    }

    /** Notes each class that is written, with the source that it is from. */
    private static final class Recording extends ForwardingJavaFileManager<JavaFileManager> {
        final List<String[]> made = new ArrayList<>();

        Recording(JavaFileManager files) {
            super(files);
        }

        @Override
        public JavaFileObject getJavaFileForOutput(Location place, String name, JavaFileObject.Kind kind, FileObject from)
                throws IOException {
            made.add(new String[] {name, SOURCES.toAbsolutePath().relativize(Path.of(from.toUri())).toString()});
            return super.getJavaFileForOutput(place, name, kind, from);
        }
    }
}
