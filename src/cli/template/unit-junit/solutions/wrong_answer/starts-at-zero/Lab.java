public class Lab {
    public static int largest(int[] numbers) {
        int best = 0;
        for (int number : numbers) {
            best = Math.max(best, number);
        }
        return best;
    }
}
