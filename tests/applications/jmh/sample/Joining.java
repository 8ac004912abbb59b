package sample;

import java.util.ArrayList;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;

@State(Scope.Thread)
public class Joining {
    @Param({"4", "64"})
    int size;

    final List<String> words = new ArrayList<>();

    @Setup
    public void prepare() {
        if (!System.getProperty("java.vm.name").equals(System.getenv("EXPECTED_VM"))) {
            throw new IllegalStateException("the fork runs on another VM");
        }
        for (int i = 0; i < size; i++) {
            words.add("word" + i);
        }
    }

    @Benchmark
    public String join() {
        return String.join(",", words);
    }

    @Benchmark
    public void lengths(Blackhole blackhole) {
        words.forEach(word -> blackhole.consume(word.length()));
    }
}
