import java.io.*;
import java.math.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.regex.*;

/** Strings, formatting, regular expressions and standard input. */
public class Text {
    public static void main(String[] args) throws IOException {
        System.out.printf("%s %d %5d %-8s %x %c %b%n", "a", 1, 2L, "b", 255, 'c', true);
        System.out.println(String.format("%.2f %,d %08.3f %e", 1.5, 1234567, 2.25f, 1e9) + "%3s".formatted(1));
        System.out.println(String.format(Locale.ROOT, "%d %.1f", 1, 0.5) + String.format(Locale.US, "%,.1f", 1e4));

        String text = " The quick, brown fox é€ 42 ";
        for (String sample : List.of(text, text.substring(0, 20))) {
            Containers.print(sample.trim(), sample.strip(), sample.toUpperCase(), sample.toLowerCase(), sample.split(","),
                    sample.replace("o", "00"), sample.replace('o', '0'), sample.repeat(2), sample.contains("fox"),
                    sample.lastIndexOf('o'), sample.isBlank(), sample.toCharArray(), sample.compareTo(text),
                    sample.equalsIgnoreCase(text), sample.lines().toList(), String.join("-", List.of(sample, sample)),
                    new String(sample.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8),
                    new StringBuilder(sample).reverse().insert(0, 1).deleteCharAt(0), Character.isLetterOrDigit('a'));
        }
        Matcher words = Pattern.compile("(?<word>[a-z]+)\\b|^\\d{1,3}(\\.\\w*?)?$").matcher(text);
        while (words.find()) System.out.println(words.group(1));
        Containers.print(text.split("\\s+"), text.replaceAll("[^A-Z]", "$0"), text.matches(".*x.+"));

        BigInteger large = new BigInteger("123456789012345678901234567890").pow(2).add(BigInteger.ONE);
        Containers.print(large.mod(BigInteger.TEN), large.multiply(large).divide(large), new BigDecimal("1.50")
                .add(BigDecimal.valueOf(0.1)).multiply(BigDecimal.TEN).setScale(1, RoundingMode.HALF_UP));

        new BufferedReader(new InputStreamReader(System.in)).readLine();
        new StringTokenizer(text).nextToken();
        Scanner scanner = new Scanner("1 a\nb");
        Containers.print(new Scanner(System.in).hasNextLine(), scanner.nextInt(), scanner.next(), scanner.nextLine());
        new PrintWriter(new BufferedWriter(new OutputStreamWriter(System.out)), true).println(text);
    }
}
