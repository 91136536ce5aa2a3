package judge_driver;

import java.util.List;

/** One version of JUnit. */
interface Framework {
    /** The tests of a class: the key, the class, the method and the label of each. */
    List<String[]> list(Class<?> owner);

    /** Tells `result` how the test with this key went. */
    void run(Class<?> owner, String key, Result result);

    /** A class with one test that passes. */
    Class<?> example();
}
