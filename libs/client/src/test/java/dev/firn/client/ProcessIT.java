package dev.firn.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.firn.client.testing.FirnDev;
import dev.firn.client.testing.Machine;
import dev.firn.model.encoding.IdCodec;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 5, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ProcessIT {
    @AutoClose
    private static FirnDev dev;

    @BeforeAll
    static void start() throws IOException {
        dev = new FirnDev();
    }

    @Test
    void callersRideOutKillWithNoErrorAndNoRepeat() throws IOException {
        AtomicBoolean running = new AtomicBoolean(true);
        try (Firn firn = Firn.builder()
                        .socket(dev.socket())
                        .timeout(Duration.ofMinutes(2))
                        .connect();
                Firn other = Firn.builder()
                        .url(dev.url())
                        .timeout(Duration.ofMinutes(2))
                        .connect()) {
            List<Load> loads = Stream.of("orders", "tickets")
                    .map(name -> new Load(List.of(firn.ids(name), other.idsPerThread(name)), running))
                    .toList();

            loads.forEach(Load::awaitProgress);
            dev.restart();
            loads.forEach(Load::awaitProgress);
            running.set(false);

            assertThat(loads)
                    .allSatisfy(load -> assertThat(load.ids.join().length).isGreaterThan(2 * Load.PROGRESS_IDS));
        } finally {
            running.set(false);
        }
    }

    @Test
    void snowflakeIsFreshAfterTheProcessWasStopped() throws Exception {
        ProcessBuilder command = application(Machine.java(), PromptedCaller.class);
        command.environment().put("FIRN_URL", dev.url());
        Process caller = command.redirectError(ProcessBuilder.Redirect.INHERIT).start();
        try (BufferedReader output = caller.inputReader()) {
            long before = Long.parseLong(output.readLine());
            Machine.freeze(caller);
            caller.getOutputStream().write('\n');
            caller.getOutputStream().flush();
            await().until(() -> Instant.now().isAfter(FirnDev.timeOf(before).plusSeconds(2)));
            assertThat(output.ready()).as("answered while frozen").isFalse();
            Instant resumed = Instant.now();
            Machine.thaw(caller);

            assertThat(FirnDev.timeOf(Long.parseLong(output.readLine()))).isAfter(resumed.minusSeconds(1));
        } finally {
            caller.destroyForcibly();
        }
    }

    @Test
    void virtualThreadsAreNotPinnedAndHoardNoIds(@TempDir Path dir) throws Exception {
        String jdk25 = System.getenv("FIRN_JDK25_HOME");
        assertThat(jdk25).as("FIRN_JDK25_HOME, which tools/jdk25 prints").isNotBlank();
        ProcessBuilder command = application(Path.of(jdk25, "bin", "java").toString(), VirtualCallers.class);
        command.command().add(dir.resolve("events.jfr").toString());
        command.environment().put("FIRN_SOCKET", dev.socket().toString());
        long before;
        try (Firn firn = Firn.builder().socket(dev.socket()).connect()) {
            before = firn.ids("tickets").nextLong();
        }

        String[] distinctHighestPinned = Machine.run(command).strip().split(" ", -1);

        assertThat(distinctHighestPinned[0]).isEqualTo("50000");
        assertThat(Long.parseLong(distinctHighestPinned[1]) - before).isLessThan(150_000);
        assertThat(distinctHighestPinned[2]).isEqualTo("0");
    }

    /** With no library on its class path. */
    private static ProcessBuilder application(String java, Class<?> main) throws URISyntaxException {
        ProcessBuilder command = new ProcessBuilder(
                java,
                "-cp",
                homeOf(Firn.class) + File.pathSeparator + homeOf(IdCodec.class) + File.pathSeparator + homeOf(main),
                main.getName());
        command.environment().keySet().removeAll(List.of("FIRN_SOCKET", "FIRN_URL"));
        return command;
    }

    private static Path homeOf(Class<?> type) throws URISyntaxException {
        return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    }

    /** Two threads for each of the given {@link Ids}, in bursts that leave the machine time to start a sidecar. */
    private static final class Load {
        /** More than a buffer holds at this rate, so that progress needs the sidecar. */
        static final int PROGRESS_IDS = 200_000;

        private final AtomicLong drawn = new AtomicLong();
        private final CompletableFuture<long[]> ids;

        Load(List<Ids> sources, AtomicBoolean running) {
            AtomicInteger threads = new AtomicInteger();
            Supplier<LongStream> draws = () -> {
                Ids fetcher = sources.get(threads.getAndIncrement() % sources.size());
                return LongStream.generate(() -> draw(fetcher)).takeWhile(id -> running.get());
            };
            ids = CompletableFuture.supplyAsync(
                    () -> Draws.concurrently(2 * sources.size(), draws), call -> new Thread(call).start());
        }

        void awaitProgress() {
            long goal = drawn.get() + PROGRESS_IDS;
            await().atMost(Duration.ofMinutes(2)).until(() -> drawn.get() > goal + 100 || ids.isDone());
        }

        private long draw(Ids fetcher) {
            if (drawn.incrementAndGet() % 100 == 0) {
                LockSupport.parkNanos(1_000_000);
            }
            return fetcher.nextLong();
        }
    }
}
