package ledger;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;

/** Accounts that pay each other. */
public final class Ledger {
    public record Transfer(String from, String to, BigDecimal amount) {}

    private final List<Transfer> transfers = new ArrayList<>();

    public synchronized void pay(String from, String to, BigDecimal amount) {
        if (amount.signum() <= 0) {
            throw new IllegalArgumentException("not a payment: " + amount);
        }
        transfers.add(new Transfer(from, to, amount));
    }

    public synchronized BigDecimal balance(String account) {
        return transfers.stream()
                .filter(transfer -> transfer.from().equals(account) || transfer.to().equals(account))
                .map(transfer -> transfer.to().equals(account) ? transfer.amount() : transfer.amount().negate())
                .reduce(BigDecimal.ZERO, BigDecimal::add);
    }
}
