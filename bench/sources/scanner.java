import java.util.Scanner;

public class Main {
    public static void main(String[] args) {
        int n = new Scanner(System.in).nextInt();
        boolean[] wins = new boolean[n + SPARE];
        for (int from = 0; from < n; from++)
            for (int root = 1; !wins[from] && from + root * root <= n; root++) wins[from + root * root] = true;
        System.out.println(wins[n]);
    }
}
