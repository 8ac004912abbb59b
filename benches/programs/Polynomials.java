import java.util.Map;
import java.util.TreeMap;

/** Does exact and complex algebra with immutable values behind a generic interface. */
public class Polynomials {
    interface Ring<T extends Ring<T>> {
        T plus(T other);

        T times(T other);
    }

    record Fraction(long top, long bottom) implements Ring<Fraction> {
        static Fraction of(long top, long bottom) {
            long divisor = Math.abs(top), rest = bottom;
            while (rest != 0) rest = divisor % (divisor = rest);
            return new Fraction(top / divisor, bottom / divisor);
        }

        public Fraction plus(Fraction other) {
            return of(top * other.bottom + other.top * bottom, bottom * other.bottom);
        }

        public Fraction times(Fraction other) { return of(top * other.top, bottom * other.bottom); }
    }

    record Complex(double real, double imaginary) implements Ring<Complex> {
        public Complex plus(Complex other) { return new Complex(real + other.real, imaginary + other.imaginary); }

        public Complex times(Complex other) {
            return new Complex(real * other.real - imaginary * other.imaginary,
                    real * other.imaginary + imaginary * other.real);
        }
    }

    record Polynomial<T extends Ring<T>>(TreeMap<Integer, T> terms) {
        Polynomial<T> times(Polynomial<T> other) {
            TreeMap<Integer, T> product = new TreeMap<>();
            terms.forEach((power, factor) -> other.terms.forEach((otherPower, otherFactor) ->
                    product.merge(power + otherPower, factor.times(otherFactor), T::plus)));
            return new Polynomial<>(product);
        }

        T at(T point) {
            T value = null;
            for (Map.Entry<Integer, T> term : terms.descendingMap().entrySet()) {
                value = value == null ? term.getValue() : value.times(point).plus(term.getValue());
            }
            return value;
        }
    }

    static long expand() {
        Polynomial<Fraction> exact = new Polynomial<>(new TreeMap<Integer, Fraction>());
        Polynomial<Complex> complex = new Polynomial<>(new TreeMap<Integer, Complex>());
        for (int power = 0; power < 150; power++) {
            exact.terms.put(power, Fraction.of(power % 7 - 3, 1 + power % 6));
            complex.terms.put(power, new Complex(1.0 / (power + 1), power % 3 - 1));
        }
        Polynomial<Complex> cube = complex.times(complex).times(complex);
        long checksum = exact.times(exact).times(exact).terms.get(200).top;
        for (int i = 0; i < 1000; i++) checksum += (long) cube.at(new Complex(i / 1500.0, 0.5)).real;
        return checksum;
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, -4503950L, Polynomials::expand);
    }
}
