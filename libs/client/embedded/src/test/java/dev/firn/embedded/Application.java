package dev.firn.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.client.Firn;
import dev.firn.client.Ids;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.concurrent.locks.LockSupport;

/** An application that does what each line of its input says, and prints what it draws. */
public final class Application {
    private static final int HOOKS = 8;

    private Application() {}

    public static void main(String[] args) throws Exception {
        Firn firn = Firn.connect();
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            switch (line) {
                case "hooks" -> addSlowHooks(firn.ids("orders"));
                case "snapshot" -> org.crac.Core.checkpointRestore();
                case "burst" -> firn.ids("tickets").nextLongs(100_000);
                default -> System.out.println(firn.ids(line).nextLong());
            }
        }
    }

    /** The JVM starts hooks in no set order, so with several, some come before Firn's and some after. */
    private static void addSlowHooks(Ids ids) {
        for (int hook = 1; hook <= HOOKS; hook++) {
            long delayNs = hook * 100_000_000L;
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                LockSupport.parkNanos(delayNs);
                System.out.println(ids.nextLong());
            }));
        }
    }
}
