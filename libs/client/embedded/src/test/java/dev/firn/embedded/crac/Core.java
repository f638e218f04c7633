package dev.firn.embedded.crac;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * Stands in for the JDK's side of CRaC, which the library {@code org.crac} finds by this package's class names. In place of saving
 * the JVM, it prints how many sockets and checkpoint files are open, any of which would make a real snapshot fail.
 */
public final class Core {
    private static final Context GLOBAL = new Context();

    private Core() {}

    public static Context getGlobalContext() {
        return GLOBAL;
    }

    public static void checkpointRestore() throws Exception {
        for (Resource resource : GLOBAL.resources) {
            resource.beforeCheckpoint(GLOBAL);
        }
        String connections =
                Files.readString(Path.of("/proc/self/net/tcp")) + Files.readString(Path.of("/proc/self/net/tcp6"));
        int open = 0;
        try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
            for (Path descriptor : descriptors.toList()) {
                String target = Files.isSymbolicLink(descriptor)
                        ? Files.readSymbolicLink(descriptor).toString()
                        : "";
                boolean isTcp =
                        target.startsWith("socket:") && connections.contains(" " + target.replaceAll("\\D", "") + " ");
                open += isTcp || target.contains("checkpoints") ? 1 : 0;
            }
        }
        System.out.println(open);
        for (Resource resource : GLOBAL.resources) {
            resource.afterRestore(GLOBAL);
        }
    }
}
