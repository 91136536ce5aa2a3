import java.io.*;
import java.math.*;
import java.util.*;
import java.util.stream.*;

/** Uses what short solutions use, so that those classes go into the archive. */
public class Training {
    public static void main(String[] args) throws IOException {
        Scanner scanner = new Scanner(new ByteArrayInputStream("1 2 3.5 word\nline\n".getBytes()));
        long sum = scanner.nextInt() + scanner.nextLong() + (long) scanner.nextDouble();
        String text = scanner.next() + scanner.nextLine() + scanner.hasNext();
        new BufferedReader(new InputStreamReader(System.in)).readLine();
        new StreamTokenizer(new StringReader(text)).nextToken();
        new StringTokenizer(text).nextToken();

        int[] numbers = Arrays.stream("3 1  2".trim().split("\\s+")).mapToInt(Integer::parseInt).toArray();
        Arrays.sort(numbers);
        List<Integer> list = IntStream.range(0, 3).boxed().collect(Collectors.toList());
        list.sort(Comparator.comparingInt(number -> -number));
        Collections.sort(list, (a, b) -> a - b);
        Map<Integer, Long> map = new TreeMap<>(new HashMap<>(Map.of(1, sum)));
        map.merge(1, 1L, Long::sum);
        for (Collection<Integer> each : List.of(new HashSet<>(list), new TreeSet<>(list), new ArrayDeque<>(list),
                new PriorityQueue<>(list), new LinkedList<>(list))) {
            for (int number : each) sum += number;
        }
        new BitSet().set(BigInteger.TEN.pow(2).intValue());

        PrintWriter out = new PrintWriter(new BufferedWriter(new OutputStreamWriter(System.out)));
        out.printf("%d %.2f %s%n", sum, Math.sqrt(2), map);
        out.close();
    }
}
