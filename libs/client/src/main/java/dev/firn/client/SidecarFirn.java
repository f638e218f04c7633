package dev.firn.client;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;

/**
 * The {@link Firn} that draws from a sidecar. Each name has its own {@link IdBuffer} and its own connection, so that no
 * name waits behind another.
 */
final class SidecarFirn implements Firn {
    private static final Duration STATUS_TIMEOUT = Duration.ofSeconds(2);

    private record BufferedIds(Ids shared, Ids perThread, IdBuffer buffer, BatchFetcher fetcher) {}

    private final SidecarAddress address;
    private final Duration timeout;
    private final NameRegistry<BufferedIds> plainIds = new NameRegistry<>(name -> open(name, ScramblePolicy.REFUSE));

    /** Raw IDs have separate buffers, so that a caller who did not ask for them never gets one. */
    private final NameRegistry<BufferedIds> rawIds = new NameRegistry<>(name -> open(name, ScramblePolicy.DRAW_RAW));

    /** These buffers hold scrambled numbers, for {@link Ids#nextString}. */
    private final NameRegistry<BufferedIds> scrambledIds = new NameRegistry<>(this::openScrambled);

    private final NameRegistry<IdConverter> converters;

    /** Runs the refills. At most one thread is busy for each buffer, and an idle thread ends after a minute. */
    private final ExecutorService refillExecutor = Executors.newCachedThreadPool(SidecarFirn::newRefillThread);

    SidecarFirn(SidecarAddress address, Duration timeout) {
        this.address = address;
        this.timeout = timeout;
        this.converters = new NameRegistry<>(name -> new IdConverter(name, address, timeout));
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
        try (SidecarApi api = new SidecarApi(address, STATUS_TIMEOUT)) {
            return api.status();
        }
    }

    @Override
    public void close() {
        List<BufferedIds> open = Stream.of(plainIds, rawIds, scrambledIds)
                .flatMap(names -> names.close().stream())
                .toList();
        open.forEach(ids -> ids.buffer.close());
        refillExecutor.shutdownNow();
        open.forEach(ids -> ids.fetcher.close());
        converters.close().forEach(IdConverter::close);
    }

    private BufferedIds open(String name, ScramblePolicy policy) {
        BatchFetcher fetcher = new SidecarBatchFetcher(name, policy, address, MonotonicClock.SYSTEM);
        IdEncoder encoder = new IdEncoder(
                converters.get(name)::form, () -> scrambledIds.get(name).shared.nextLong());
        IdBuffer buffer = buffer(name, fetcher);
        return new BufferedIds(buffer.newSequence(encoder), new PerThreadIds(buffer, encoder), buffer, fetcher);
    }

    /**
     * Opens a buffer of scrambled numbers. One sequence serves all threads, since these IDs have no order and each draw
     * takes the buffer's lock anyway.
     */
    private BufferedIds openScrambled(String name) {
        SidecarBatchFetcher fetcher =
                new SidecarBatchFetcher(name, ScramblePolicy.DRAW_RAW, address, MonotonicClock.SYSTEM);
        IdConverter converter = converters.get(name);
        IdBuffer buffer = buffer(name, count -> fetcher.fetchScrambled(count, converter.form()));
        IdSequence sequence = buffer.newSequence();
        return new BufferedIds(sequence, sequence, buffer, fetcher);
    }

    private IdBuffer buffer(String name, BatchFetcher fetcher) {
        return new IdBuffer(
                name,
                timeout,
                MonotonicClock.SYSTEM,
                buffer -> refillExecutor.execute(new RefillTask(buffer, fetcher, MonotonicClock.SYSTEM)));
    }

    private static Thread newRefillThread(Runnable work) {
        // The thread must not inherit the thread-locals of whichever caller happens to start it.
        Thread thread = new Thread(null, work, "firn-refill", 0, false);
        thread.setDaemon(true);
        return thread;
    }
}
