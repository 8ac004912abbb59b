// flags: --add-modules=jdk.incubator.vector
// Checks the incubating Vector API through method handles, since the tests are compiled without its module.
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.Arrays;

public class VectorApi {
    static Class<?> type(String name) throws ClassNotFoundException {
        return Class.forName("jdk.incubator.vector." + name);
    }

    static MethodHandle method(String name, Class<?>... parameters) throws ReflectiveOperationException {
        return MethodHandles.publicLookup().unreflect(type("IntVector").getMethod(name, parameters));
    }

    public static void main(String[] args) throws Throwable {
        Object species = type("IntVector").getField("SPECIES_256").get(null);
        Object add = type("VectorOperators").getField("ADD").get(null);
        MethodHandle load = method("fromArray", type("VectorSpecies"), int[].class, int.class);
        MethodHandle multiply = method("mul", type("Vector"));
        MethodHandle store = method("intoArray", int[].class, int.class);
        MethodHandle reduce = method("reduceLanes", type("VectorOperators$Associative"));
        int[] values = new int[64], squares = new int[64];
        Arrays.setAll(values, i -> i * 40_503 - 1_000_000);
        long total = 0;
        for (int round = 0; round < 2_000; round++) {
            Object vector = load.invoke(species, values, round % 57);
            Object squared = multiply.invoke(vector, vector);
            store.invoke(squared, squares, round % 57);
            total += (int) reduce.invoke(squared, add);
        }
        System.out.println(total + " " + Arrays.hashCode(squares));
    }
}
