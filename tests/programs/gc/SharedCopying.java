// flags: -XX:ParallelGCThreads=4 -Xmn16m
import java.lang.ref.WeakReference;

/** Collections that are long enough for several threads, which meet at the objects that many others share. */
public class SharedCopying {
    static final class Cell {
        Cell left, right;
        Object payload;
        int hash, visit;
    }

    static Cell[] layer(Cell[] below, int round) {
        Cell[] cells = new Cell[below.length];
        for (int i = 0; i < cells.length; i++) {
            Cell cell = cells[i] = new Cell();
            cell.left = below[i * 7 % below.length];
            cell.right = below[(i * 13 + round) % below.length];
            cell.payload = i % 5 == 0 ? new WeakReference<>(cell.left) : new long[i % 1500 == 1 ? 3000 : i % 3];
            cell.hash = System.identityHashCode(cell);
        }
        return cells;
    }

    /** Counts each cell once, so a cell that was copied twice shows. */
    static int count(Cell cell, int visit) {
        if (cell == null || cell.visit == visit) return 0;
        cell.visit = visit;
        boolean isWhole = cell.hash == System.identityHashCode(cell)
                && (!(cell.payload instanceof WeakReference<?> weak) || weak.get() == cell.left);
        return (isWhole ? 1 : 1_000_000) + count(cell.left, visit) + count(cell.right, visit);
    }

    public static void main(String[] args) {
        for (int round = 1; round <= 4; round++) {
            Cell[] top = new Cell[12_000];
            for (int depth = 0; depth < 8; depth++) top = layer(top, round);
            Check.churn(20);
            if (round % 2 == 0) System.gc();
            int cells = 0;
            for (Cell cell : top) cells += count(cell, round);
            Check.show("cells", cells);
        }
    }
}
