import java.util.Random;

/** Imports records of which many are bad: exceptions with stack traces, causes, finally and resources. */
public class ValidationErrors {
    static final class InvalidRecord extends Exception {
        InvalidRecord(String message, Throwable cause) { super(message, cause); }
    }

    static final class Transaction implements AutoCloseable {
        static int closed;

        @Override
        public void close() { closed++; }
    }

    static int parseAmount(String[] fields) throws InvalidRecord {
        try {
            int amount = Integer.parseInt(fields[1]);
            if (amount < 0) throw new InvalidRecord("negative amount", null);
            return amount / Integer.parseInt(fields[2]);
        } catch (NumberFormatException | ArithmeticException | ArrayIndexOutOfBoundsException e) {
            throw new InvalidRecord("bad record " + fields[0], e);
        }
    }

    static int store(String line, int layers) throws InvalidRecord {
        if (layers == 0) return parseAmount(line.split(","));
        try (Transaction transaction = new Transaction()) {
            return store(line, layers - 1);
        }
    }

    static long importAll(int count) {
        Random random = new Random(23);
        Transaction.closed = 0;
        long total = 0, rejected = 0;
        for (int id = 0; id < count; id++) {
            String line = switch (random.nextInt(8)) {
                case 0 -> id + ",twelve,1";
                case 1 -> id + ",-5,1";
                case 2 -> id + ",7";
                default -> id + "," + random.nextInt(1000) + "," + random.nextInt(8);
            };
            try {
                total += store(line, 3);
            } catch (InvalidRecord e) {
                rejected += e.getCause() == null ? 1 : 1000;
            }
        }
        return (total * 31 + rejected) * 31 + Transaction.closed;
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, 4286132508L, () -> importAll(40_000));
    }
}
