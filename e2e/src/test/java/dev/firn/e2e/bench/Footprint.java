package dev.firn.e2e.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** What the kernel has counted for one process of the node. */
record Footprint(long pid) {
    /** The unit of the times in {@code /proc}. */
    private static final long TICK_MS = 10;

    static List<Footprint> ofThoseRunning(String argument) {
        return ProcessHandle.allProcesses()
                .filter(process -> List.of(process.info().arguments().orElse(new String[0]))
                        .contains(argument))
                .map(process -> new Footprint(process.pid()))
                .toList();
    }

    static List<Footprint> ofOperators() {
        return ofThoseRunning("/app/quarkus-run.jar");
    }

    /** Whether the process has this text in its environment. It is false once the process has ended. */
    boolean hasInEnvironment(String text) {
        try {
            return Files.readString(file("environ"), StandardCharsets.ISO_8859_1)
                    .contains(text);
        } catch (IOException ended) {
            return false;
        }
    }

    double rssMib() {
        return statusKib("VmRSS:") / 1024.0;
    }

    /** The part of the RSS that no other process can share. */
    double privateMib() {
        return statusKib("RssAnon:") / 1024.0;
    }

    double peakRssMib() {
        return statusKib("VmHWM:") / 1024.0;
    }

    long cpuMs() {
        return (stat(14) + stat(15)) * TICK_MS;
    }

    long ageMs() {
        return Math.round(Double.parseDouble(read(Path.of("/proc/uptime")).split(" ", -1)[0]) * 1_000)
                - stat(22) * TICK_MS;
    }

    Path file(String name) {
        return Path.of("/proc", Long.toString(pid), name);
    }

    private long statusKib(String label) {
        return read(file("status"))
                .lines()
                .filter(line -> line.startsWith(label))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                .sum();
    }

    /** Fields are numbered as in proc(5). The second may hold spaces. */
    private long stat(int field) {
        String stat = read(file("stat"));
        return Long.parseLong(stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1)[field - 3]);
    }

    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
