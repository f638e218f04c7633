package dev.firn.sidecar.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Runs other programs to their end. */
public final class Programs {
    private Programs() {}

    /** Returns the lines that it printed, and fails unless it succeeds. */
    public static List<String> run(Map<String, String> environment, List<String> command)
            throws IOException, InterruptedException {
        Path output = Files.createTempFile("program", ".out");
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(output.toFile());
        builder.environment().putAll(environment);
        // Every address here is on loopback.
        builder.environment().keySet().removeIf(name -> name.matches("(?i).*_proxy"));
        Process process = builder.start();
        try {
            boolean succeeded = process.waitFor(240, TimeUnit.SECONDS) && process.exitValue() == 0;
            assertThat(succeeded)
                    .as("%s:%n%s", command, Files.readString(output))
                    .isTrue();
            return Files.readAllLines(output);
        } finally {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
            Files.delete(output);
        }
    }
}
