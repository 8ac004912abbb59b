package example;

import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

/** The same work three ways, to show what the compiler removes and what a blackhole keeps. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(1)
@Warmup(iterations = 2, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 3, time = 500, timeUnit = TimeUnit.MILLISECONDS)
public class Distance {
    record Point(double x, double y) {
        Point unit() {
            double length = Math.sqrt(x * x + y * y);
            return new Point(x / length, y / length);
        }
    }

    double x = 3, y = 4;

    /** Wrong: nothing uses the result, so this times an empty method. */
    @Benchmark
    public void discarded() {
        new Point(x, y).unit();
    }

    /** The arithmetic stays, but no point is allocated. */
    @Benchmark
    public void numberConsumed(Blackhole blackhole) {
        blackhole.consume(new Point(x, y).unit().x());
    }

    /** The second point must exist too. */
    @Benchmark
    public void objectConsumed(Blackhole blackhole) {
        blackhole.consume(new Point(x, y).unit());
    }
}
