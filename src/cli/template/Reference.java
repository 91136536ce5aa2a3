import java.util.Scanner;

public class Reference {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int n = in.nextInt();
        int largest = in.nextInt();
        for (int i = 1; i < n; i++) largest = Math.max(largest, in.nextInt());
        System.out.println(largest);
    }
}
