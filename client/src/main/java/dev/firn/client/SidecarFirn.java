package dev.firn.client;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Joins each name's buffer to the sidecar, by a connection of its own so that no name waits behind another. */
final class SidecarFirn implements Firn {
    private static final Duration STATUS_TIMEOUT = Duration.ofSeconds(2);

    private record Feed(Ids shared, Ids perThread, Buffer buffer, Source source) {}

    private final Address address;
    private final Duration timeout;
    private final Names<Feed> feeds = new Names<>(this::open);

    /** At most one thread is busy for each name, and an idle one ends after a minute. */
    private final ExecutorService refillers = Executors.newCachedThreadPool(SidecarFirn::refillerThread);

    SidecarFirn(Address address, Duration timeout) {
        this.address = address;
        this.timeout = timeout;
    }

    @Override
    public Ids ids(String name) {
        return feeds.get(name).shared;
    }

    @Override
    public Ids idsPerThread(String name) {
        return feeds.get(name).perThread;
    }

    @Override
    public SidecarStatus status() {
        try (SidecarApi api = new SidecarApi(address, STATUS_TIMEOUT)) {
            return api.status();
        }
    }

    @Override
    public void close() {
        List<Feed> open = feeds.close();
        open.forEach(feed -> feed.buffer.close());
        refillers.shutdownNow();
        open.forEach(feed -> feed.source.close());
    }

    private Feed open(String name) {
        Source source = new SidecarSource(name, address, Time.SYSTEM);
        Buffer buffer = new Buffer(
                name, timeout, Time.SYSTEM, wanting -> refillers.execute(new Refill(wanting, source, Time.SYSTEM)));
        return new Feed(buffer.newLane(), new ThreadLanes(buffer), buffer, source);
    }

    private static Thread refillerThread(Runnable work) {
        // Without the thread-locals of whichever caller happened to start it.
        Thread thread = new Thread(null, work, "firn-refill", 0, false);
        thread.setDaemon(true);
        return thread;
    }
}
