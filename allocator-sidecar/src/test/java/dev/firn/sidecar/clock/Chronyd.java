package dev.firn.sidecar.clock;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import dev.firn.sidecar.testing.Ports;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A real chronyd on loopback. It runs with {@code -x}, so it never touches the machine's clock. */
final class Chronyd implements AutoCloseable {
    /** The fields of {@code chronyc -c tracking}. */
    record Report(
            long referenceId,
            int stratum,
            double referenceTimeMs,
            double correctionMs,
            double errorBoundMs,
            String leapStatus) {}

    private final int commandPort = Ports.free();
    private final Process process;

    Chronyd(Path folder, String... directives) throws IOException {
        Path home = Files.createTempDirectory(folder, "chronyd");
        List<String> lines = new ArrayList<>(List.of(
                "pidfile " + home.resolve("pid"),
                "cmdport " + commandPort,
                "bindcmdaddress 127.0.0.1",
                "bindcmdaddress /"));
        lines.addAll(List.of(directives));
        Path config = Files.write(home.resolve("chrony.conf"), lines);
        this.process = new ProcessBuilder(
                        tool("chronyd"),
                        "-x",
                        "-d",
                        "-4",
                        "-U",
                        "-u",
                        System.getProperty("user.name"),
                        "-t",
                        "300",
                        "-f",
                        config.toString())
                .redirectErrorStream(true)
                .redirectOutput(home.resolve("log").toFile())
                .start();
    }

    int commandPort() {
        return commandPort;
    }

    Report awaitReport(Predicate<Report> wanted) {
        return await().atMost(Duration.ofSeconds(30))
                .until(this::chronyc, report -> report.filter(wanted).isPresent())
                .orElseThrow();
    }

    /** Empty if chronyc cannot talk to it. */
    Optional<Report> chronyc() throws IOException, InterruptedException {
        Process chronyc = new ProcessBuilder(
                        tool("chronyc"),
                        "-c",
                        "-n",
                        "-h",
                        "127.0.0.1",
                        "-p",
                        Integer.toString(commandPort),
                        "-m",
                        "timeout 500",
                        "retries 0",
                        "tracking")
                .start();
        String[] fields = new String(chronyc.getInputStream().readAllBytes(), UTF_8)
                .strip()
                .split(",", -1);
        if (chronyc.waitFor() != 0) {
            return Optional.empty();
        }
        IntFunction<Double> ms = index -> Double.parseDouble(fields[index]) * 1e3;
        return Optional.of(new Report(
                Long.parseLong(fields[0], 16),
                Integer.parseInt(fields[2]),
                ms.apply(3),
                ms.apply(4),
                Math.abs(ms.apply(4)) + ms.apply(10) / 2 + ms.apply(11),
                fields[13]));
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }

    private static String tool(String name) {
        return Stream.of((System.getenv("PATH") + File.pathSeparator + "/usr/sbin").split(File.pathSeparator, -1))
                .map(folder -> Path.of(folder, name))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(() -> new AssertionError(name + " is not on the PATH: install chrony"))
                .toString();
    }
}
