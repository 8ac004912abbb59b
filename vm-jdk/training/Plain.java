/** What every program does: the JDK boots, finds a main class, and prints. */
public class Plain {
    public static void main(String[] args) {
        System.out.println(new StringBuilder("arguments: ").append(args.length).toString());
    }
}
