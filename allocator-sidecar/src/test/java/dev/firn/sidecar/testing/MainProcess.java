package dev.firn.sidecar.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.firn.sidecar.Main;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The packaged sidecar in a process of its own, with the image's JDK, flags and modules. */
public final class MainProcess implements AutoCloseable {
    private final Process process;
    private final Path logFile;

    public MainProcess(Path folder, Map<String, String> environment, String... args) throws IOException {
        this(
                folder,
                environment,
                command(
                        List.of("--limit-modules="
                                + Files.readString(Path.of("jdk.modules")).strip()),
                        args));
    }

    MainProcess(Path folder, Map<String, String> environment, List<String> command) throws IOException {
        this.logFile = Files.createTempFile(folder, "process", ".log");
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(logFile.toFile());
        builder.environment().clear();
        builder.environment().putAll(environment);
        this.process = builder.start();
    }

    /** The image's command line, with more options for the JVM. */
    public static List<String> command(List<String> options, String... args) {
        String jdk = System.getenv("FIRN_JDK25_HOME");
        assertThat(jdk).as("FIRN_JDK25_HOME, which must name a JDK 25").isNotBlank();
        // As in the image, the default folder for temporary files neither exists nor can be created.
        List<String> command = new ArrayList<>(
                List.of(Path.of(jdk, "bin", "java").toString(), "-Djava.io.tmpdir=/proc/none", "@jvm.options"));
        command.addAll(options);
        command.addAll(List.of("-cp", "target/firn-allocator-sidecar.jar:target/lib/*", Main.class.getName()));
        command.addAll(List.of(args));
        return command;
    }

    /** Waits for a probe to pass, as the kubelet does. Kills the process if it never does. */
    public MainProcess awaitProbe(int port, String path) {
        try {
            await().atMost(Duration.ofSeconds(60))
                    .pollInterval(Duration.ofMillis(50))
                    .ignoreExceptions()
                    .failFast(() -> !process.isAlive())
                    .until(() -> Connection.get(port, path).status() == 200);
            return this;
        } catch (RuntimeException never) {
            close();
            throw new AssertionError(path + " did not pass. The log:\n" + log(), never);
        }
    }

    public String log() {
        try {
            return Files.readString(logFile);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    public long peakResidentMiB() throws IOException {
        return statusMiB("VmHWM");
    }

    /** The resident pages of files, which the kernel can take back. */
    public long mappedFilesMiB() throws IOException {
        return statusMiB("RssFile");
    }

    private long statusMiB(String field) throws IOException {
        Matcher size = Pattern.compile(field + ":\\s+(\\d+) kB")
                .matcher(Files.readString(Path.of("/proc/" + process.pid() + "/status")));
        assertThat(size.find()).isTrue();
        return Long.parseLong(size.group(1)) / 1024;
    }

    public int awaitExit() {
        return process.onExit().orTimeout(120, TimeUnit.SECONDS).join().exitValue();
    }

    /** Sends SIGTERM, and returns the exit code. */
    public int terminate() {
        process.destroy();
        return awaitExit();
    }

    public void kill() {
        process.destroyForcibly();
        awaitExit();
    }

    @Override
    public void close() {
        kill();
    }
}
