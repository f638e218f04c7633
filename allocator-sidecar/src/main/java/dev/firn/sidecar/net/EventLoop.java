package dev.firn.sidecar.net;

import static java.lang.System.Logger.Level.WARNING;

import dev.firn.issuer.transport.Scheduler;
import io.netty.channel.Channel;
import io.netty.channel.IoEventLoop;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.dns.AddressResolverOptions;
import io.vertx.core.file.FileSystemOptions;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * The one thread that accepts connections, serves callers and runs the issuer, and the way onto it from other threads.
 */
public final class EventLoop implements Scheduler, AutoCloseable {
    private static final System.Logger LOG = System.getLogger(EventLoop.class.getName());

    /** The limit of {@link #await}. All that is awaited has a shorter limit of its own. */
    private static final long MAX_AWAIT_S = 30;

    private static final long IDLE_SLEEP_MS = 600_000;
    private static final int DNS_QUERY_TIMEOUT_MS = 1_000;
    private static final int DNS_CACHE_S = 30;

    private final SingleLoopTransport transport = new SingleLoopTransport();
    private final Vertx vertx;
    private final Context context;

    public EventLoop() {
        VertxOptions options = new VertxOptions()
                .setEventLoopPoolSize(1)
                .setWorkerPoolSize(1)
                .setInternalBlockingPoolSize(1)
                // The liveness probe notices a stuck loop, so Vert.x's watcher need not wake an idle pod each second.
                .setBlockedThreadCheckInterval(IDLE_SLEEP_MS)
                .setAddressResolverOptions(new AddressResolverOptions()
                        .setQueryTimeout(DNS_QUERY_TIMEOUT_MS)
                        .setCacheMaxTimeToLive(DNS_CACHE_S))
                // Either of these options would make Vert.x write to the folder for temporary files.
                .setFileSystemOptions(
                        new FileSystemOptions().setFileCachingEnabled(false).setClassPathResolvingEnabled(false));
        this.vertx = Vertx.builder().with(options).withTransport(transport).build();
        this.context = vertx.getOrCreateContext();
        vertx.exceptionHandler(EventLoop::reportBug);
    }

    /** Logs an exception that no handler expected. */
    public static void reportBug(Throwable bug) {
        LOG.log(WARNING, "Unexpected failure", bug);
    }

    public Vertx vertx() {
        return vertx;
    }

    /** The same thread as Netty sees it, for channels and tasks that bypass Vert.x. */
    public IoEventLoop netty() {
        return transport.loop();
    }

    /** Passes on the listening socket of the server that Vert.x starts next, before it is bound. Start one at a time. */
    public void onNextListeningSocket(Consumer<Channel> setUp) {
        transport.onNextListeningSocket(setUp);
    }

    @Override
    public void execute(Runnable task) {
        context.runOnContext(nothing -> task.run());
    }

    @Override
    public Timer schedule(long delayMs, Runnable task) {
        long timerId = vertx.setTimer(delayMs, fired -> task.run());
        return () -> vertx.cancelTimer(timerId);
    }

    /**
     * Begins the work on the loop, and blocks until it is done.
     *
     * @throws CompletionException if it fails
     */
    public <T> T await(Supplier<Future<T>> work) {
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
