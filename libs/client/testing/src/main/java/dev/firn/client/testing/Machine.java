package dev.firn.client.testing;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Helps fixtures with this machine's ports, processes and files. */
public final class Machine {
    private static final long COMMAND_TIMEOUT_S = 120;

    private Machine() {}

    /**
     * Returns the first of three consecutive free loopback ports, below those that the kernel gives to outgoing
     * connections.
     */
    public static int freePorts() {
        return new Random()
                .ints(100, 10_000, 30_000)
                .filter(port -> IntStream.range(port, port + 3).allMatch(Machine::isFree))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("No free loopback port was found."));
    }

    /** Returns the path of {@code java} in the JDK that runs the tests. */
    public static String java() {
        return Path.of(System.getProperty("java.home"), "bin", "java").toString();
    }

    /** Runs a command to its end and returns its output. If the command fails, the exception carries that output. */
    public static String run(ProcessBuilder command) throws IOException, InterruptedException {
        Path output = Files.createTempFile("firn-command", ".log");
        try {
            Process process = command.redirectErrorStream(true)
                    .redirectOutput(output.toFile())
                    .start();
            if (!process.waitFor(COMMAND_TIMEOUT_S, TimeUnit.SECONDS) || process.exitValue() != 0) {
                process.destroyForcibly();
                throw new IOException(command.command() + " failed:\n" + Files.readString(output));
            }
            return Files.readString(output);
        } finally {
            Files.delete(output);
        }
    }

    /**
     * Starts a server in a folder, and returns once its output has the given text. The server is killed when this JVM
     * ends.
     */
    public static Process serve(List<String> command, Path dir, String readyText) throws IOException {
        Path log = dir.resolve("log");
        Process process = new ProcessBuilder(command)
                .directory(dir.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
        await().atMost(Duration.ofSeconds(COMMAND_TIMEOUT_S))
                .until(() -> !process.isAlive() || Files.readString(log).contains(readyText));
        if (!process.isAlive()) {
            throw new IOException(command + " did not start:\n" + Files.readString(log));
        }
        return process;
    }

    /**
     * Sends SIGSTOP, and waits until every thread has stopped. On a busy machine, some threads run on after the signal.
     */
    public static void freeze(Process process) throws IOException, InterruptedException {
        signal(process, "STOP");
        await().atMost(Duration.ofSeconds(COMMAND_TIMEOUT_S))
                .ignoreExceptionsInstanceOf(IOException.class) // A thread may end while it is read.
                .until(() -> isFrozen(process));
    }

    public static void thaw(Process process) throws IOException, InterruptedException {
        signal(process, "CONT");
    }

    /** Finds a file by its path in the checkout, from whichever module's folder the tests run in. */
    static Optional<Path> findInCheckout(String file) {
        return Stream.iterate(Path.of("").toAbsolutePath(), Objects::nonNull, Path::getParent)
                .map(folder -> folder.resolve(file))
                .filter(Files::exists)
                .findFirst();
    }

    public static void deleteTree(Path dir) throws IOException {
        try (Stream<Path> paths = Files.walk(dir)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(path);
            }
        }
    }

    private static void signal(Process process, String signal) throws IOException, InterruptedException {
        run(new ProcessBuilder("bash", "-c", "kill -s \"$0\" \"$1\"", signal, Long.toString(process.pid())));
    }

    private static boolean isFrozen(Process process) throws IOException {
        try (Stream<Path> threads = Files.list(Path.of("/proc", Long.toString(process.pid()), "task"))) {
            for (Path thread : threads.toList()) {
                if (!Files.readString(thread.resolve("status")).contains("T (stopped)")) {
                    return false;
                }
            }
            return true;
        }
    }

    private static boolean isFree(int port) {
        try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return socket.isBound();
        } catch (IOException taken) {
            return false;
        }
    }
}
