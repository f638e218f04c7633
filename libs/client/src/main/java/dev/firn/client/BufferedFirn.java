package dev.firn.client;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.StampedLock;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The {@link Firn} that prefetches from an {@link IdSource}. Each name has its own {@link IdBuffer}, so that no name
 * waits behind another.
 */
final class BufferedFirn implements Firn {
    static final Duration STATUS_TIMEOUT = Duration.ofSeconds(2);

    private record BufferedIds(Ids shared, Ids perThread, IdBuffer buffer, BatchFetcher fetcher) {}

    private final IdSource source;
    private final Duration timeout;
    private final PerName<BufferedIds> plainIds = new PerName<>(name -> open(name, ScramblePolicy.REFUSE));

    /** Raw IDs have separate buffers, so that a caller who did not ask for them never gets one. */
    private final PerName<BufferedIds> rawIds = new PerName<>(name -> open(name, ScramblePolicy.DRAW_RAW));

    /** These buffers hold scrambled numbers, for {@link Ids#nextString}. */
    private final PerName<BufferedIds> scrambledIds = new PerName<>(this::openScrambled);

    /** These buffers hold IDs of shard 0. No other ID has the same higher bits, so each can move to any one shard. */
    private final PerName<BufferedIds> shardZeroIds = new PerName<>(this::openShardZero);

    private final PerName<IdConverter> converters;

    /** Runs the refills. At most one thread is busy for each buffer, and an idle thread ends after a minute. */
    private final ExecutorService refillExecutor = Executors.newCachedThreadPool(BufferedFirn::newRefillThread);

    /** Fetches share this lock, and a snapshot of the JVM excludes them. No thread owns it, so any may end the snapshot. */
    private final ReadWriteLock fetchLock = new StampedLock().asReadWriteLock();

    /** CRaC forgets a registration that nothing else refers to. */
    @SuppressWarnings("UnusedVariable")
    private final Object snapshotRegistration;

    BufferedFirn(IdSource source, Duration timeout) {
        this.source = source;
        this.timeout = timeout;
        this.converters = new PerName<>(name -> source.converter(name, timeout));
        this.snapshotRegistration = JvmSnapshots.register(this::beforeSnapshot, this::afterRestore);
    }

    @Override
    public Ids ids(String name) {
        return plainIds.get(name).shared;
    }

    @Override
    public Ids idsPerThread(String name) {
        return plainIds.get(name).perThread;
    }

    @Override
    public Ids rawIds(String name) {
        return rawIds.get(name).shared;
    }

    @Override
    public Ids rawIdsPerThread(String name) {
        return rawIds.get(name).perThread;
    }

    @Override
    public String encode(String name, long rawId) {
        return converters.get(name).encode(rawId);
    }

    @Override
    public long decode(String name, String publicId) {
        return converters.get(name).decode(publicId);
    }

    @Override
    public IdParts parts(String name, long rawId) {
        return converters.get(name).form().parts(rawId);
    }

    @Override
    public SidecarStatus status() {
        return source.status();
    }

    @Override
    public void close() {
        List<BufferedIds> open = Stream.of(plainIds, rawIds, scrambledIds, shardZeroIds)
                .flatMap(names -> names.close().stream())
                .toList();
        open.forEach(ids -> ids.buffer.close());
        refillExecutor.shutdownNow();
        open.forEach(ids -> ids.fetcher.close());
        converters.close().forEach(IdConverter::close);
        source.close();
    }

    /** Drops every ID that this client holds, since each JVM that is restored from the snapshot would issue it. */
    private void beforeSnapshot() {
        fetchLock.writeLock().lock();
        Stream.of(plainIds, rawIds, scrambledIds, shardZeroIds)
                .flatMap(names -> names.values().stream())
                .forEach(ids -> {
                    ids.buffer.discard();
                    ids.fetcher.disconnect();
                });
        converters.values().forEach(IdConverter::disconnect);
        source.suspend();
    }

    private void afterRestore() {
        try {
            source.resume();
        } finally {
            fetchLock.writeLock().unlock();
        }
    }

    private BufferedIds open(String name, ScramblePolicy policy) {
        BatchFetcher fetcher = source.rawIds(name, policy);
        IdBuffer buffer = buffer(name, fetcher);
        return new BufferedIds(
                buffer.newSequence(encoder(name, BufferedIds::shared)),
                new PerThreadIds(buffer, encoder(name, BufferedIds::perThread)),
                buffer,
                fetcher);
    }

    /** {@code mode} picks whether the IDs of shards rise across threads, or within each. */
    private IdEncoder encoder(String name, Function<BufferedIds, Ids> mode) {
        IdConverter converter = converters.get(name);
        return new IdEncoder(
                converter::form,
                () -> scrambledIds.get(name).shared,
                new ShardDraw(converter, () -> mode.apply(shardZeroIds.get(name))));
    }

    private BufferedIds openShardZero(String name) {
        BatchFetcher fetcher = source.shardZeroIds(name);
        IdBuffer buffer = buffer(name, fetcher);
        return new BufferedIds(buffer.newSequence(), new PerThreadIds(buffer, IdEncoder.PLAIN), buffer, fetcher);
    }

    /**
     * Opens a buffer of scrambled numbers. One sequence serves all threads, since these IDs have no order and each draw
     * takes the buffer's lock anyway.
     */
    private BufferedIds openScrambled(String name) {
        BatchFetcher fetcher = source.scrambledIds(name, converters.get(name));
        IdBuffer buffer = buffer(name, fetcher);
        IdSequence sequence = buffer.newSequence();
        return new BufferedIds(sequence, sequence, buffer, fetcher);
    }

    private IdBuffer buffer(String name, BatchFetcher fetcher) {
        return new IdBuffer(
                name,
                timeout,
                MonotonicClock.SYSTEM,
                buffer -> refillExecutor.execute(
                        new RefillTask(buffer, fetcher, MonotonicClock.SYSTEM, fetchLock.readLock())));
    }

    private static Thread newRefillThread(Runnable work) {
        // The thread must not inherit the thread-locals of whichever caller happens to start it.
        Thread thread = new Thread(null, work, "firn-refill", 0, false);
        thread.setDaemon(true);
        return thread;
    }
}
