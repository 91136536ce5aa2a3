import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class PublicTest {
    @Test
    void threeNumbers() {
        assertEquals(9, Lab.largest(new int[] {3, 9, 4}));
    }
}
