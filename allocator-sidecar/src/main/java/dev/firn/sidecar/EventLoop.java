package dev.firn.sidecar;

import dev.firn.sidecar.log.Log;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.dns.AddressResolverOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.internal.VertxInternal;
import java.util.Arrays;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** The one thread that serves callers, and the way onto it from other threads. */
final class EventLoop implements AutoCloseable {
    /** Everything that is awaited has a shorter limit of its own. */
    private static final long MAX_AWAIT_S = 30;

    private static final long IDLE_SLEEP_MS = 600_000;
    private static final int DNS_QUERY_TIMEOUT_MS = 1_000;
    private static final int DNS_CACHE_S = 30;

    private final Vertx vertx;
    private final Context context;

    @SuppressWarnings("FutureReturnValueIgnored") // The task does nothing.
    EventLoop(Log log) {
        this.vertx = Vertx.vertx(new VertxOptions()
                .setEventLoopPoolSize(1)
                .setWorkerPoolSize(1)
                .setInternalBlockingPoolSize(1)
                // The liveness probe notices a stuck loop, so Vert.x's watcher need not wake an idle pod each second.
                .setBlockedThreadCheckInterval(IDLE_SLEEP_MS)
                .setAddressResolverOptions(new AddressResolverOptions()
                        .setQueryTimeout(DNS_QUERY_TIMEOUT_MS)
                        .setCacheMaxTimeToLive(DNS_CACHE_S))
                // Either would make Vert.x write to the folder for temporary files.
                .setFileSystemOptions(
                        new FileSystemOptions().setFileCachingEnabled(false).setClassPathResolvingEnabled(false)));
        // With no task scheduled, the thread that accepts connections would wake each second.
        ((VertxInternal) vertx)
                .acceptorEventLoopGroup()
                .scheduleWithFixedDelay(() -> {}, 0, IDLE_SLEEP_MS, TimeUnit.MILLISECONDS);
        this.context = vertx.getOrCreateContext();
        vertx.exceptionHandler(bug -> log.warn("Unexpected " + bug + " at " + Arrays.toString(bug.getStackTrace())));
    }

    Context context() {
        return context;
    }

    Vertx vertx() {
        return vertx;
    }

    /**
     * Begins the work on the loop, and blocks until it is done.
     *
     * @throws CompletionException if it fails
     */
    <T> T await(Supplier<Future<T>> work) {
        Promise<Void> onLoop = Promise.promise();
        Future<T> result = onLoop.future().compose(nothing -> work.get());
        context.runOnContext(onLoop::complete);
        return join(result);
    }

    @Override
    public void close() {
        join(vertx.close());
    }

    private static <T> T join(Future<T> result) {
        return result.toCompletionStage()
                .toCompletableFuture()
                .orTimeout(MAX_AWAIT_S, TimeUnit.SECONDS)
                .join();
    }
}
