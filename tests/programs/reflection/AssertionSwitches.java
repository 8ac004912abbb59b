// flags: -ea -da:AssertionSwitches$Quiet -ea:java.util... -da:java.util.concurrent... -esa -dsa
/** Later and more specific switches win, for the boot loader and for loaders that copy the switches. */
public class AssertionSwitches {
    static class Quiet {}

    static void report() {
        for (Class<?> type : new Class<?>[] {AssertionSwitches.class, Quiet.class, String.class, java.util.zip.CRC32.class,
                java.util.concurrent.Phaser.class, int.class}) {
            System.out.println(type + " " + type.desiredAssertionStatus());
        }
    }

    public static void main(String[] args) {
        report();
        AssertionSwitches.class.getClassLoader().setClassAssertionStatus("Other", false);
        report();
        try {
            assert args.length > 0 : "enabled";
        } catch (AssertionError e) {
            System.out.println(e);
        }
    }
}
