package judge_driver;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import junit.framework.TestCase;
import org.junit.Assert;
import org.junit.Test;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.RunWith;
import org.junit.runner.Runner;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

public final class JUnit4 implements Framework {
    public static final class Example {
        @Test
        public void passes() {
            Assert.assertEquals(1, 1);
        }
    }

    @Override
    public Class<?> example() {
        return Example.class;
    }

    private static boolean hasTests(Class<?> owner) {
        boolean found = owner.isAnnotationPresent(RunWith.class) || TestCase.class.isAssignableFrom(owner);
        for (Method method : owner.getMethods()) {
            found |= method.isAnnotationPresent(Test.class);
        }
        return found && !Modifier.isAbstract(owner.getModifiers());
    }

    @Override
    public List<String[]> list(Class<?> owner) {
        List<String[]> tests = new ArrayList<>();
        if (hasTests(owner)) {
            for (Map.Entry<String, Description> test : byKey(owner, Request.aClass(owner).getRunner()).entrySet()) {
                String[] name = test.getValue().getMethodName().split("\\[", 2);
                String label = name.length > 1 ? name[1].substring(0, name[1].length() - 1) : "";
                tests.add(new String[] {test.getKey(), owner.getSimpleName(), name[0], label});
            }
        }
        return tests;
    }

    /** A case's label may come from the submission or differ between runs, so its key has its number instead. */
    private static Map<String, Description> byKey(Class<?> owner, Runner runner) {
        Map<String, Description> tests = new LinkedHashMap<>();
        add(owner, runner.getDescription(), new HashMap<>(), tests);
        return tests;
    }

    private static void add(Class<?> owner, Description part, Map<String, Integer> seen, Map<String, Description> tests) {
        // The classes that a suite names are listed on their own.
        if (part.isTest() && part.getMethodName() != null && part.getClassName().equals(owner.getName())) {
            String method = part.getMethodName().split("\\[", 2)[0];
            seen.put(method, seen.getOrDefault(method, 0) + 1);
            tests.put(method + "#" + seen.get(method), part);
        }
        for (Description child : part.getChildren()) {
            add(owner, child, seen, tests);
        }
    }

    @Override
    public void run(Class<?> owner, String key, Result result) {
        JUnitCore core = new JUnitCore();
        core.addListener(new RunListener() {
            @Override
            public void testFinished(Description test) {
                result.pass();
            }

            @Override
            public void testFailure(Failure failure) {
                result.fail(failure.getException());
            }

            @Override
            public void testAssumptionFailure(Failure failure) {
                result.skip();
            }

            @Override
            public void testIgnored(Description test) {
                result.skip();
            }
        });
        Runner runner = Request.aClass(owner).getRunner();
        Map<String, Description> tests = byKey(owner, runner);
        // A class that JUnit refuses has this one test, which says why.
        if (tests.containsKey("initializationError#1")) {
            core.run(runner);
        } else if (tests.containsKey(key)) {
            core.run(Request.runner(runner).filterWith(tests.get(key)));
        }
    }
}
