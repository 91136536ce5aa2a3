package judge_driver;

import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.engine.JupiterTestEngine;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.UniqueId;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherConfig;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

public final class JUnit5 implements Framework {
    static final class Example {
        @Test
        void passes() {
            Assertions.assertEquals(1, 1);
        }
    }

    private final Launcher launcher = LauncherFactory.create(LauncherConfig.builder()
            .enableTestEngineAutoRegistration(false)
            .enableTestExecutionListenerAutoRegistration(false)
            .addTestEngines(new JupiterTestEngine())
            .build());

    @Override
    public Class<?> example() {
        return Example.class;
    }

    private void execute(DiscoverySelector selector, TestExecutionListener listener) {
        launcher.execute(LauncherDiscoveryRequestBuilder.request().selectors(selector).build(), listener);
    }

    /** The cases of a parameterized test are known only once it runs. */
    @Override
    public List<String[]> list(Class<?> owner) {
        List<String[]> tests = new ArrayList<>();
        // A @Nested class is found through the one around it.
        if (owner.isMemberClass() && !Modifier.isStatic(owner.getModifiers())) {
            return tests;
        }
        execute(DiscoverySelectors.selectClass(owner), new TestExecutionListener() {
            @Override
            public void executionFinished(TestIdentifier part, TestExecutionResult result) {
                // What fails before its tests start must not vanish from the list.
                if (part.isTest() || result.getStatus() == TestExecutionResult.Status.FAILED) {
                    tests.add(describe(owner, part));
                }
            }
        });
        return tests;
    }

    private static String[] describe(Class<?> owner, TestIdentifier test) {
        String[] parts = {test.getUniqueId(), owner.getSimpleName(), "", ""};
        for (UniqueId.Segment segment : UniqueId.parse(test.getUniqueId()).getSegments()) {
            if (segment.getType().equals("nested-class")) {
                parts[1] += "." + segment.getValue();
            } else if (segment.getValue().startsWith("#")) {
                parts[3] = test.getDisplayName().replaceFirst("^\\[\\d+\\] ", "");
            } else if (segment.getValue().contains("(")) {
                parts[2] = segment.getValue().substring(0, segment.getValue().indexOf('('));
            }
        }
        return parts;
    }

    @Override
    public void run(Class<?> owner, String key, Result result) {
        execute(DiscoverySelectors.selectUniqueId(key), new TestExecutionListener() {
            @Override
            public void executionSkipped(TestIdentifier part, String reason) {
                result.skip();
            }

            @Override
            public void executionFinished(TestIdentifier part, TestExecutionResult how) {
                if (how.getStatus() == TestExecutionResult.Status.FAILED) {
                    result.fail(how.getThrowable().orElse(new AssertionError()));
                } else if (how.getStatus() == TestExecutionResult.Status.ABORTED) {
                    result.skip();
                } else if (part.isTest()) {
                    result.pass();
                }
            }
        });
    }
}
