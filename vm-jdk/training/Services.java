import java.nio.file.*;
import java.time.*;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;

/** Files, time and threads. */
public class Services {
    public static void main(String[] args) throws Exception {
        Path file = Files.createTempFile("training", ".txt");
        Files.writeString(file, "a\nb\n");
        Files.write(file, List.of("c"), StandardOpenOption.APPEND);
        try (var lines = Files.lines(file)) {
            Containers.print(lines.count(), Files.readString(file), Files.readAllLines(file), Files.exists(file));
        }
        Files.delete(file);

        Containers.print(Instant.now(), Duration.ofSeconds(90), LocalDate.parse("2020-02-29").plusDays(1),
                LocalDateTime.now().format(DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm")), System.getenv("HOME"));

        AtomicLong count = new AtomicLong();
        Thread thread = new Thread(count::incrementAndGet);
        thread.start();
        thread.join();
        Thread.sleep(1);
        ExecutorService pool = Executors.newFixedThreadPool(2);
        CountDownLatch done = new CountDownLatch(1);
        pool.submit(done::countDown).get();
        done.await();
        pool.shutdown();
        pool.awaitTermination(1, TimeUnit.MINUTES);
        Containers.print(CompletableFuture.supplyAsync(count::get).thenApply(Long::toHexString).join(),
                List.of(1, 2, 3).parallelStream().mapToInt(number -> number).sum(), new AtomicBoolean().getAndSet(true));
    }
}
