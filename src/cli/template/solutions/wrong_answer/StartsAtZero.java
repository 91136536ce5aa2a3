// Wrong when every number is negative.
import java.util.Scanner;

public class StartsAtZero {
    public static void main(String[] args) {
        System.out.println(new Scanner(System.in).tokens().skip(1).mapToInt(Integer::parseInt).reduce(0, Math::max));
    }
}
