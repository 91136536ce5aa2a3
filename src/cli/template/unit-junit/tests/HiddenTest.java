import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class HiddenTest {
    @Test
    void negativeNumbers() {
        assertEquals(-2, Lab.largest(new int[] {-5, -2}));
    }
}
