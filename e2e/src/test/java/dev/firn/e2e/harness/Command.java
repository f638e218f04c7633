package dev.firn.e2e.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A command line that a test runs in the project's folder, within a time limit. */
public record Command(List<String> words, Map<String, String> environment, String input) {
    private static final Duration TIMEOUT = Duration.ofMinutes(5);

    public record Result(int exitCode, String out, String err) {}

    /** A program in the background. Closing it kills the program and its descendants. */
    public interface Running extends AutoCloseable {
        @Override
        void close();
    }

    /**
     * The project's folder. It is found from {@code e2e/target/test-classes/}, so it holds in any working directory.
     */
    public static final Path ROOT = Path.of(
            URI.create(Command.class.getProtectionDomain().getCodeSource().getLocation() + "../../..")
                    .normalize());

    public static Command of(String... words) {
        return new Command(List.of(words), Map.of(), "");
    }

    public Command with(String... more) {
        return new Command(Stream.concat(words.stream(), Stream.of(more)).toList(), environment, input);
    }

    public Command withEnvironment(Map<String, String> variables) {
        return new Command(words, variables, input);
    }

    public Command withInput(String text) {
        return new Command(words, environment, text);
    }

    /** Runs the command and returns its output. Throws if the command fails. */
    public String run() {
        Result result = attempt();
        if (result.exitCode != 0) {
            throw new IllegalStateException(
                    String.join(" ", words) + " exited " + result.exitCode + ":\n" + result.out + result.err);
        }
        return result.out.strip();
    }

    public Result attempt() {
        try {
            Path dir = Files.createTempDirectory("firn-command");
            try {
                return attempt(dir);
            } finally {
                Folders.delete(dir);
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(interrupted);
        }
    }

    /** Starts the command in the background, and discards its output. */
    public Running start() {
        try {
            Process process = builder()
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .start();
            return () -> {
                process.descendants().forEach(ProcessHandle::destroyForcibly);
                process.destroyForcibly().onExit().join();
            };
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    public ProcessBuilder builder() {
        ProcessBuilder builder = new ProcessBuilder(words).directory(ROOT.toFile());
        // No inherited variable may point a tool at the user's own cluster.
        builder.environment().keySet().removeIf(name -> name.startsWith("KUBE") || name.startsWith("HELM_"));
        builder.environment().putAll(environment);
        return builder;
    }

    private Result attempt(Path dir) throws IOException, InterruptedException {
        ProcessBuilder builder = builder()
                .redirectInput(Files.writeString(dir.resolve("in"), input).toFile())
                .redirectOutput(dir.resolve("out").toFile())
                .redirectError(dir.resolve("err").toFile());
        Process process = builder.start();
        try {
            if (!process.waitFor(TIMEOUT.toSeconds(), TimeUnit.SECONDS)) {
                throw new IllegalStateException(String.join(" ", words) + " took over " + TIMEOUT);
            }
        } finally {
            process.destroyForcibly();
        }
        return new Result(
                process.exitValue(), Files.readString(dir.resolve("out")), Files.readString(dir.resolve("err")));
    }
}
