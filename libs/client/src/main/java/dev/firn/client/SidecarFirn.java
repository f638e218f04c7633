package dev.firn.client;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;

/** Joins each name's buffer to the sidecar, by a connection of its own so that no name waits behind another. */
final class SidecarFirn implements Firn {
    private static final Duration STATUS_TIMEOUT = Duration.ofSeconds(2);

    private record Feed(Ids shared, Ids perThread, Buffer buffer, Source source) {}

    private final Address address;
    private final Duration timeout;
    private final Names<Feed> feeds = new Names<>(name -> open(name, Scrambled.REFUSE));

    /** Apart from the others, so that no buffer holds raw IDs for a caller who did not ask for them. */
    private final Names<Feed> rawFeeds = new Names<>(name -> open(name, Scrambled.DRAW_RAW));

    /** Scrambled numbers, for {@link Ids#nextString}. */
    private final Names<Feed> scrambledFeeds = new Names<>(this::openScrambled);

    private final Names<Converter> converters;

    /** At most one thread is busy for each buffer, and an idle one ends after a minute. */
    private final ExecutorService refillers = Executors.newCachedThreadPool(SidecarFirn::refillerThread);

    SidecarFirn(Address address, Duration timeout) {
        this.address = address;
        this.timeout = timeout;
        this.converters = new Names<>(name -> new Converter(name, address, timeout));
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
    public Ids rawIds(String name) {
        return rawFeeds.get(name).shared;
    }

    @Override
    public Ids rawIdsPerThread(String name) {
        return rawFeeds.get(name).perThread;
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
        List<Feed> open = Stream.of(feeds, rawFeeds, scrambledFeeds)
                .flatMap(names -> names.close().stream())
                .toList();
        open.forEach(feed -> feed.buffer.close());
        refillers.shutdownNow();
        open.forEach(feed -> feed.source.close());
        converters.close().forEach(Converter::close);
    }

    private Feed open(String name, Scrambled scrambled) {
        Source source = new SidecarSource(name, scrambled, address, Time.SYSTEM);
        Encoder encoder = new Encoder(
                converters.get(name)::form,
                () -> scrambledFeeds.get(name).shared.nextLong());
        Buffer buffer = buffer(name, source);
        return new Feed(buffer.newLane(encoder), new ThreadLanes(buffer, encoder), buffer, source);
    }

    /** Scrambled IDs have no order to keep, and each takes the buffer's lock, so one lane serves all threads. */
    private Feed openScrambled(String name) {
        SidecarSource source = new SidecarSource(name, Scrambled.DRAW_RAW, address, Time.SYSTEM);
        Converter converter = converters.get(name);
        Buffer buffer = buffer(name, count -> source.fetchScrambled(count, converter.form()));
        Lane lane = buffer.newLane();
        return new Feed(lane, lane, buffer, source);
    }

    private Buffer buffer(String name, Source source) {
        return new Buffer(
                name, timeout, Time.SYSTEM, wanting -> refillers.execute(new Refill(wanting, source, Time.SYSTEM)));
    }

    private static Thread refillerThread(Runnable work) {
        // Without the thread-locals of whichever caller happened to start it.
        Thread thread = new Thread(null, work, "firn-refill", 0, false);
        thread.setDaemon(true);
        return thread;
    }
}
