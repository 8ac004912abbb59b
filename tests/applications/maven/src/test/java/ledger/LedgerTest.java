package ledger;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.math.BigDecimal;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LedgerTest {
    private final Ledger ledger = new Ledger();

    @ParameterizedTest
    @CsvSource({"1.50, 2.25, -0.75", "10, 3, 7", "0.01, 0.01, 0.00"})
    void paymentsCancel(BigDecimal in, BigDecimal out, BigDecimal left) {
        ledger.pay("bank", "shop", in);
        ledger.pay("shop", "bank", out);
        assertEquals(left, ledger.balance("shop"));
    }

    @Test
    void threadsLoseNoPayment() {
        IntStream.range(0, 2000).parallel().forEach(i -> ledger.pay("bank", "shop", BigDecimal.ONE));
        assertEquals(new BigDecimal(2000), ledger.balance("shop"));
    }

    @Test
    void runsOnTheVmThatMavenRunsOn() {
        assertEquals(System.getenv("EXPECTED_VM"), System.getProperty("java.vm.name"));
    }

    @Nested
    class Refusals {
        @Test
        void nothingIsNoPayment() {
            var error = assertThrows(IllegalArgumentException.class, () -> ledger.pay("a", "b", BigDecimal.ZERO));
            assertEquals("not a payment: 0", error.getMessage());
        }
    }
}
