package dev.firn.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.client.testing.Machine;
import dev.firn.model.protocol.Request;
import dev.firn.model.settings.Layout;
import dev.firn.sidecar.testing.TestOperator;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs {@link Application} as a process, with only Firn's own libraries on its class path unless a test needs more. */
@Timeout(120)
class ProcessIT {
    @TempDir
    Path dir;

    private final List<Process> processes = new ArrayList<>();
    private PodFixture pod;

    @BeforeEach
    void startOperator() throws Exception {
        pod = new PodFixture(dir);
    }

    @AfterEach
    void stopAll() {
        processes.forEach(Process::destroyForcibly);
        pod.close();
    }

    @Test
    void releasesOnlyAfterTheLastDrawOfEveryShutdownHook() throws Exception {
        Process application = start("");
        tell(application, "hooks");
        int workerId = workerOf(draw(application, "orders"));
        application.toHandle().destroy();

        List<Long> late =
                application.inputReader(UTF_8).lines().map(Long::parseLong).toList();
        assertThat(late).hasSize(8).allMatch(id -> workerOf(id) == workerId);
        application.waitFor();
        assertThat(pod.heldWorkers()).isEmpty();
    }

    @Test
    void twoJvmsAreTwoHoldersAndAKilledOneResumesWithoutTheOperator() throws Exception {
        Process first = start("");
        long before = draw(first, "orders");
        long ticket = draw(first, "tickets");
        assertThat(workerOf(draw(start(""), "orders"))).isNotEqualTo(workerOf(before));

        first.destroyForcibly().waitFor();
        pod.server.close();
        Process restarted = start("");
        long after = draw(restarted, "orders");
        assertThat(after).isGreaterThan(before);
        assertThat(workerOf(after)).isEqualTo(workerOf(before));
        assertThat(draw(restarted, "tickets")).isGreaterThan(ticket);
    }

    @Test
    void aSnapshotHoldsNoGrantNoPrefetchedIdAndNoOpenFile() throws Exception {
        Process application = start("/crac/");
        draw(application, "orders");
        tell(application, "burst");
        long before = draw(application, "tickets");

        assertThat(draw(application, "snapshot"))
                .as("open sockets and checkpoint files")
                .isZero();
        assertThat(pod.operator.requests())
                .anyMatch(request -> request instanceof Request.Release release
                        && release.resource().equals(TestOperator.ORDERS));
        assertThat(draw(application, "tickets"))
                .as("the IDs that were prefetched are skipped")
                .isGreaterThan(before + 1);
        assertThat(pod.heldWorkers()).hasSizeLessThan(2);
        assertThat(draw(application, "orders")).isPositive();
    }

    private Process start(String extraLibrary) throws IOException {
        String classPath = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .filter(entry -> entry.matches(".*/libs/(model|issuer|client|client/embedded)/target/.*")
                        || (!extraLibrary.isEmpty() && entry.contains(extraLibrary)))
                .collect(joining(File.pathSeparator));
        ProcessBuilder command = new ProcessBuilder(
                Machine.java(),
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-Dorg.crac.Core.Compat=dev.firn.embedded.crac",
                "-cp",
                classPath,
                Application.class.getName());
        command.environment().putAll(pod.environment);
        processes.add(command.redirectError(
                        ProcessBuilder.Redirect.appendTo(dir.resolve("log").toFile()))
                .start());
        return processes.get(processes.size() - 1);
    }

    private long draw(Process application, String line) throws IOException {
        tell(application, line);
        String answer = application.inputReader(UTF_8).readLine();
        assertThat(answer).as(Files.readString(dir.resolve("log"))).isNotNull();
        return Long.parseLong(answer);
    }

    private static void tell(Process application, String line) throws IOException {
        application.outputWriter(UTF_8).append(line).append('\n').flush();
    }

    private static int workerOf(long id) {
        return Layout.DEFAULT.decode(id).orElseThrow().workerId();
    }
}
