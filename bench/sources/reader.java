import java.io.*;

public class Main {
    public static void main(String[] args) throws IOException {
        int n = Integer.parseInt(new BufferedReader(new InputStreamReader(System.in)).readLine().trim());
        boolean[] wins = new boolean[n + SPARE];
        for (int from = 0; from < n; from++)
            for (int root = 1; !wins[from] && from + root * root <= n; root++) wins[from + root * root] = true;
        System.out.println(wins[n]);
    }
}
