package dates;

import java.time.Year;

public class Calendar {
    public static boolean isLeap(int year) {
        return Year.isLeap(year);
    }

    public static int days(int year, int month) {
        return Year.of(year).atMonth(month).lengthOfMonth();
    }
}
