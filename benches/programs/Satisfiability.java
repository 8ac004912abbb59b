import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Solves random formulas by propagation and backtracking: lists of small objects, and three-valued logic in bytes. */
public class Satisfiability {
    static final int VARIABLES = 70;

    private final List<List<int[]>> clausesWith = new ArrayList<>();
    private final byte[] values = new byte[VARIABLES + 1];
    private final int[] trail = new int[VARIABLES];
    private int assigned;
    private long decisions;

    Satisfiability(Random random) {
        for (int i = 0; i <= 2 * VARIABLES; i++) clausesWith.add(new ArrayList<>());
        for (int i = 0; i < VARIABLES * 43 / 10; i++) {
            int[] clause = random.ints(3, 1, VARIABLES + 1).map(it -> random.nextBoolean() ? it : -it).toArray();
            for (int literal : clause) clausesWith.get(VARIABLES + literal).add(clause);
        }
    }

    int valueOf(int literal) { return literal > 0 ? values[literal] : -values[-literal]; }

    boolean assign(int literal) {
        if (valueOf(literal) != 0) return valueOf(literal) > 0;
        values[Math.abs(literal)] = (byte) Integer.signum(literal);
        trail[assigned++] = Math.abs(literal);
        clauses:
        for (int[] clause : clausesWith.get(VARIABLES - literal)) {
            int open = 0, last = 0;
            for (int other : clause) {
                if (valueOf(other) > 0) continue clauses;
                if (valueOf(other) == 0) {
                    open++;
                    last = other;
                }
            }
            if (open == 0 || open == 1 && !assign(last)) return false;
        }
        return true;
    }

    boolean solve(int variable) {
        while (variable <= VARIABLES && values[variable] != 0) variable++;
        if (variable > VARIABLES) return true;
        for (int literal : new int[] {variable, -variable}) {
            int mark = assigned;
            decisions++;
            if (assign(literal) && solve(variable + 1)) return true;
            while (assigned > mark) values[trail[--assigned]] = 0;
        }
        return false;
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, 734233719L, () -> {
            long checksum = 0;
            for (int seed = 0; seed < 12; seed++) {
                Satisfiability formula = new Satisfiability(new Random(seed));
                checksum = checksum * 3 + (formula.solve(1) ? 1 : 0) + formula.decisions;
            }
            return checksum;
        });
    }
}
