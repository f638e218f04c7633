package dev.firn.sidecar.testing;

import static org.awaitility.Awaitility.await;

import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Callers that repeat one request until they are stopped, and keep every ID and every error. */
public final class Load {
    private static final int CALLERS = 4;

    private final AtomicLong replies = new AtomicLong();
    private final List<String> errors = new CopyOnWriteArrayList<>();
    private final List<CompletableFuture<long[]>> callers;
    private volatile boolean stopped;

    public Load(Path socket, String target) {
        this.callers = Stream.generate(() ->
                        CompletableFuture.supplyAsync(() -> call(socket, target), task -> new Thread(task).start()))
                .limit(CALLERS)
                .toList();
    }

    public void awaitMoreReplies(int count) {
        long target = replies.get() + count;
        await().atMost(Duration.ofSeconds(60))
                .pollInterval(Duration.ofMillis(10))
                .until(() -> replies.get() >= target);
    }

    /** Each caller's IDs, in the order in which it got them. */
    public List<long[]> stop() {
        stopped = true;
        return callers.stream().map(CompletableFuture::join).toList();
    }

    public List<String> errors() {
        return errors;
    }

    private long[] call(Path socket, String target) {
        LongStream.Builder ids = LongStream.builder();
        try (Connection connection = Connection.to(socket)) {
            while (!stopped) {
                Answer answer = connection.get(target);
                if (answer.status() == 200) {
                    LongStream.of(answer.ids()).forEach(ids);
                } else {
                    errors.add(answer.body());
                }
                replies.incrementAndGet();
            }
        } catch (UncheckedIOException cutOff) {
            errors.add(cutOff.toString());
        }
        return ids.build().toArray();
    }
}
