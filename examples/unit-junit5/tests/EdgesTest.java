package dates;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EdgesTest {
    @ParameterizedTest
    @CsvSource({"1900, false", "2000, true", "2023, false"})
    void otherYears(int year, boolean isLeap) {
        assertEquals(isLeap, Calendar.isLeap(year));
    }

    @ParameterizedTest
    @CsvSource({"2024, 2, 29", "2023, 2, 28", "2024, 12, 31"})
    void months(int year, int month, int days) {
        assertEquals(days, Calendar.days(year, month));
    }
}
