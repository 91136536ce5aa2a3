package dates;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class CalendarTest {
    @Test
    void everyFourthYear() {
        assertTrue(Calendar.isLeap(2024), "2024 is a leap year");
    }

    @Test
    void january() {
        assertEquals(31, Calendar.days(2023, 1));
    }
}
