import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import sun.misc.Signal;
import sun.misc.SignalHandler;

public class SignalsAndProcesses {
    public static void main(String[] args) throws Exception {
        CompletableFuture<Signal> received = new CompletableFuture<>();
        Signal user = new Signal("USR1");
        SignalHandler handler = received::complete;
        System.out.println(Signal.handle(user, handler) == SignalHandler.SIG_DFL);
        Signal.raise(user);
        System.out.println(received.get() + " " + (Signal.handle(user, SignalHandler.SIG_IGN) == handler));
        for (String name : new String[] {"SEGV", "KILL", "QUIT", "NONE"}) {
            try {
                Signal.handle(new Signal(name), handler);
            } catch (IllegalArgumentException e) {
                System.out.println(e);
            }
        }

        // A child must not inherit the VM's indifference to SIGPIPE.
        System.out.println(new ProcessBuilder("sh", "-c", "kill -PIPE $$").start().waitFor());
        Process deaf = new ProcessBuilder("true").start();
        deaf.waitFor();
        try (var input = deaf.getOutputStream()) {
            input.write(new byte[1 << 20]);
        } catch (IOException e) {
            System.out.println("closed");
        }
    }
}
