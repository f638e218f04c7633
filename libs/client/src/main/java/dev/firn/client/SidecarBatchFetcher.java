package dev.firn.client;

import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Fetches one name's IDs from the sidecar, and checks that each batch is above the one before. */
final class SidecarBatchFetcher implements BatchFetcher {
    /** The sidecar explains after 5 seconds why it has no IDs, so a request waits longer than that. */
    static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(7);

    /** The sidecar encrypts each ID, so a larger batch could take much of a snowflake's lifetime to arrive. */
    private static final int MAX_SCRAMBLED_IDS = 4_096;

    private final String name;
    private final ScramblePolicy policy;
    private final SidecarApi api;
    private final MonotonicClock clock;
    private Optional<Boolean> isPool = Optional.empty();
    private boolean isKnownUnscrambled;
    private long highestId;

    SidecarBatchFetcher(String name, ScramblePolicy policy, SidecarAddress address, MonotonicClock clock) {
        this.name = name;
        this.policy = policy;
        this.api = new SidecarApi(address, REQUEST_TIMEOUT);
        this.clock = clock;
    }

    @Override
    public Batch fetch(int count) {
        long requestedAtNs = clock.nowNs();
        List<Run> runs = api.runs(name, count, policy);
        if (policy == ScramblePolicy.REFUSE) {
            requireUnscrambled();
        }
        return accept(runs, runs.get(0).first(), runs.get(runs.size() - 1).last(), requestedAtNs);
    }

    /**
     * Works as {@link #fetch}, but returns scrambled numbers, each as a separate run. The order is checked on their raw
     * IDs.
     */
    Batch fetchScrambled(int count, IdForm form) {
        long requestedAtNs = clock.nowNs();
        ReplyParser.Pairs pairs = api.pairs(form, Math.min(count, MAX_SCRAMBLED_IDS));
        return accept(pairs.scrambled(), pairs.firstRawId(), pairs.lastRawId(), requestedAtNs);
    }

    @Override
    public void close() {
        api.close();
    }

    private Batch accept(List<Run> runs, long firstRawId, long lastRawId, long requestedAtNs) {
        requireAboveEarlier(firstRawId);
        highestId = lastRawId;
        return new Batch(runs, isPool() ? Expiry.ofPool(requestedAtNs) : Expiry.ofSnowflakes(requestedAtNs));
    }

    /**
     * Refuses a scrambled resource. It probes once, after the first draw, since by then the sidecar knows the encoding
     * and it is frozen.
     */
    private void requireUnscrambled() {
        if (!isKnownUnscrambled && ScrambleProbe.isScrambled(rawId -> api.encode(name, rawId))) {
            throw ScramblePolicy.refusal(name);
        }
        isKnownUnscrambled = true;
    }

    /**
     * Rejects a batch that does not rise. A sidecar that lost its checkpoint may be briefly behind, and one that lost
     * all its state would repeat IDs.
     */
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

    /**
     * Asks for the resource's kind once, after the first draw, since by then the sidecar knows the kind and it is
     * frozen.
     */
    private boolean isPool() {
        if (isPool.isEmpty()) {
            isPool = Optional.of(Optional.ofNullable(api.status().names().get(name))
                    .flatMap(SidecarStatus.Name::kind)
                    .equals(Optional.of("SegmentPool")));
        }
        return isPool.orElseThrow();
    }
}
