package dev.firn.client;

import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Fetches one name's IDs from the sidecar. */
final class SidecarSource implements Source {
    /** Longer than the 5 seconds after which the sidecar says why it has no IDs. */
    static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(7);

    /** The sidecar enciphers each, so a larger batch could take much of a snowflake's life to arrive. */
    private static final int MAX_SCRAMBLED_IDS = 4_096;

    private final String name;
    private final Scrambled scrambled;
    private final SidecarApi api;
    private final Time time;
    private Optional<Boolean> isPool = Optional.empty();
    private boolean isKnownUnscrambled;
    private long highestId;

    SidecarSource(String name, Scrambled scrambled, Address address, Time time) {
        this.name = name;
        this.scrambled = scrambled;
        this.api = new SidecarApi(address, REQUEST_TIMEOUT);
        this.time = time;
    }

    @Override
    public Batch fetch(int count) {
        long requestedAtNs = time.nowNs();
        List<Run> runs = api.runs(name, count, scrambled);
        if (scrambled == Scrambled.REFUSE) {
            requireUnscrambled();
        }
        return accept(runs, runs.get(0).first(), runs.get(runs.size() - 1).last(), requestedAtNs);
    }

    /** As {@link #fetch}, but the IDs are scrambled numbers, each a run of its own. Their raw IDs get the same checks. */
    Batch fetchScrambled(int count, IdForm form) {
        long requestedAtNs = time.nowNs();
        Documents.Pairs pairs = api.pairs(form, Math.min(count, MAX_SCRAMBLED_IDS));
        return accept(pairs.scrambled(), pairs.firstRawId(), pairs.lastRawId(), requestedAtNs);
    }

    @Override
    public void close() {
        api.close();
    }

    private Batch accept(List<Run> runs, long firstRawId, long lastRawId, long requestedAtNs) {
        requireAboveEarlier(firstRawId);
        highestId = lastRawId;
        return new Batch(runs, isPool() ? Freshness.ofPool(requestedAtNs) : Freshness.ofSnowflakes(requestedAtNs));
    }

    /** Asked after a draw, when the sidecar knows the encoding. From then on the encoding is frozen. */
    private void requireUnscrambled() {
        if (!isKnownUnscrambled && ScrambleProbe.isScrambled(rawId -> api.encode(name, rawId))) {
            throw Scrambled.refusal(name);
        }
        isKnownUnscrambled = true;
    }

    /** A sidecar that lost its checkpoint may be briefly behind. One that lost its whole state would repeat IDs. */
    private void requireAboveEarlier(long firstId) {
        if (firstId <= highestId) {
            throw new FirnUnavailableException(
                    new Problem(
                            "WentBack",
                            "The sidecar offered %d for %s, but this client has had IDs up to %d. If this lasts, the resource lost its state: move it above every ID in use."
                                    .formatted(firstId, name, highestId)),
                    null);
        }
    }

    /** Asked once: the sidecar knows the kind when it has given IDs, and from then on the kind is frozen. */
    private boolean isPool() {
        if (isPool.isEmpty()) {
            isPool = Optional.of(Optional.ofNullable(api.status().names().get(name))
                    .flatMap(SidecarStatus.Name::kind)
                    .equals(Optional.of("SegmentPool")));
        }
        return isPool.orElseThrow();
    }
}
