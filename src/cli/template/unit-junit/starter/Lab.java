public class Lab {
    public static int largest(int[] numbers) {
        return 0;
    }
}
