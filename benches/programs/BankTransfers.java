import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** Four threads move money between accounts: monitors, atomics and a concurrent map. */
public class BankTransfers {
    static final class Account {
        final int id;
        long balance;

        Account(int id) { this.id = id; }
    }

    private final ConcurrentHashMap<Integer, Account> accounts = new ConcurrentHashMap<>();
    private final AtomicLong largeTransfers = new AtomicLong();

    void transfer(int fromId, int toId, long amount) {
        Account from = accounts.computeIfAbsent(fromId, Account::new),
                to = accounts.computeIfAbsent(toId, Account::new);
        synchronized (from.id < to.id ? from : to) {
            synchronized (from.id < to.id ? to : from) {
                from.balance -= amount;
                to.balance += amount;
            }
        }
        if (amount > 900) largeTransfers.incrementAndGet();
    }

    static long trade(int transfersEach) throws InterruptedException {
        BankTransfers bank = new BankTransfers();
        List<Thread> tellers = new ArrayList<>();
        for (int seed = 0; seed < 4; seed++) {
            SplittableRandom random = new SplittableRandom(seed);
            tellers.add(new Thread(() -> {
                for (int i = 0; i < transfersEach; i++) {
                    bank.transfer(random.nextInt(512), random.nextInt(512), random.nextInt(1024));
                }
            }));
        }
        tellers.forEach(Thread::start);
        for (Thread teller : tellers) teller.join();
        long checksum = bank.largeTransfers.get();
        for (Account account : bank.accounts.values()) checksum += account.balance * account.id;
        return checksum;
    }

    public static void main(String[] args) throws Exception {
        Harness.run(args, 61533779L, () -> trade(150_000));
    }
}
