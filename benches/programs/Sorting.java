import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;

/** Sorts ints with a hand-written heapsort and with the library, and records with chained comparators. */
public class Sorting {
    record Employee(String name, int age, double salary) {}

    static void siftDown(int[] heap, int parent, int size) {
        int value = heap[parent];
        for (int child = 2 * parent + 1; child < size; parent = child, child = 2 * child + 1) {
            if (child + 1 < size && heap[child + 1] > heap[child]) child++;
            if (heap[child] <= value) break;
            heap[parent] = heap[child];
        }
        heap[parent] = value;
    }

    static void heapsort(int[] values) {
        for (int i = values.length / 2 - 1; i >= 0; i--) siftDown(values, i, values.length);
        for (int end = values.length - 1; end > 0; end--) {
            int largest = values[0];
            values[0] = values[end];
            values[end] = largest;
            siftDown(values, 0, end);
        }
    }

    static long sort(int count) {
        Random random = new Random(13);
        int[] byHand = new int[count];
        Arrays.setAll(byHand, i -> random.nextInt());
        int[] byLibrary = byHand.clone();
        heapsort(byHand);
        Arrays.sort(byLibrary);
        if (!Arrays.equals(byHand, byLibrary)) throw new AssertionError("the sorts disagree");

        List<Employee> staff = new ArrayList<>();
        for (int i = 0; i < count / 4; i++) {
            staff.add(new Employee("employee-" + random.nextInt(5000), 20 + random.nextInt(45), random.nextInt(9000)));
        }
        staff.sort(Comparator.comparingInt(Employee::age).thenComparing(Employee::name)
                .thenComparingDouble(Employee::salary));
        long checksum = Arrays.hashCode(byHand);
        for (Employee employee : staff) checksum = checksum * 31 + (long) employee.salary();
        return checksum;
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, -4034308696930160672L, () -> sort(100_000));
    }
}
