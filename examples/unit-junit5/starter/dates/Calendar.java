package dates;

public class Calendar {
    public static boolean isLeap(int year) {
        return false;
    }

    public static int days(int year, int month) {
        return 0;
    }
}
