package judge_driver;

import java.net.URL;
import java.net.URLClassLoader;
import java.util.Map;

/** Loads the submission, the tests and the staff's jars afresh for one test, so that no static field outlasts it. */
final class TestLoader extends URLClassLoader {
    private static final String[] SHARED = {
        "java.", "org.junit.", "junit.", "org.hamcrest.", "org.opentest4j.", "org.apiguardian.", "judge_driver.",
    };

    private final Map<String, byte[]> classes;

    TestLoader(Map<String, byte[]> classes, URL[] places) {
        super(places, TestLoader.class.getClassLoader());
        this.classes = classes;
        setDefaultAssertionStatus(true);
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        for (String prefix : SHARED) {
            if (name.startsWith(prefix)) {
                return getParent().loadClass(name);
            }
        }
        Class<?> loaded = findLoadedClass(name);
        if (loaded != null) {
            return loaded;
        }
        byte[] code = classes.get(name);
        if (code != null) {
            return defineClass(name, code, 0, code.length);
        }
        return findResource(name.replace('.', '/') + ".class") != null ? findClass(name) : getParent().loadClass(name);
    }
}
