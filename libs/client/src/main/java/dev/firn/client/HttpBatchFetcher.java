package dev.firn.client;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** Fetches one name's IDs from a sidecar or a gateway, and checks that each replica's batches rise. */
final class HttpBatchFetcher implements BatchFetcher {
    /** The sidecar explains after 5 seconds why it has no IDs, so a request waits longer than that. */
    static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(7);

    /** The sidecar encrypts each ID, so a larger batch could take much of a snowflake's lifetime to arrive. */
    private static final int MAX_SCRAMBLED_IDS = 4_096;

    /** The most gateway replicas whose highest ID is remembered. The one that was used longest ago is forgotten first. */
    private static final int MAX_REPLICAS = 64;

    private final String name;
    private final ScramblePolicy policy;
    private final OptionalLong shard;
    private final HttpApi api;
    private final MonotonicClock clock;
    private Optional<Boolean> isPool = Optional.empty();
    private boolean isKnownUnscrambled;
    private final Map<String, Long> highestIdByReplica = new LinkedHashMap<>();

    HttpBatchFetcher(String name, ScramblePolicy policy, ServerAddress address, MonotonicClock clock) {
        this(name, policy, OptionalLong.empty(), address, clock);
    }

    HttpBatchFetcher(
            String name, ScramblePolicy policy, OptionalLong shard, ServerAddress address, MonotonicClock clock) {
        this.name = name;
        this.policy = policy;
        this.shard = shard;
        this.api = new HttpApi(address, REQUEST_TIMEOUT);
        this.clock = clock;
    }

    @Override
    public Batch fetch(int count) {
        long requestedAtNs = clock.nowNs();
        HttpApi.Drawn<List<Run>> drawn = api.runs(name, count, policy, shard);
        List<Run> runs = drawn.ids();
        // Every gateway refuses a scrambled resource itself, so only a sidecar needs the probe.
        if (policy == ScramblePolicy.REFUSE && drawn.replica().isEmpty()) {
            requireUnscrambled();
        }
        return accept(
                drawn, runs, runs.get(0).first(), runs.get(runs.size() - 1).last(), requestedAtNs);
    }

    /**
     * Works as {@link #fetch}, but returns scrambled numbers, each as a separate run. The order is checked on their raw
     * IDs.
     */
    Batch fetchScrambled(int count, IdForm form) {
        long requestedAtNs = clock.nowNs();
        HttpApi.Drawn<ReplyParser.Pairs> drawn = api.pairs(form, Math.min(count, MAX_SCRAMBLED_IDS));
        ReplyParser.Pairs pairs = drawn.ids();
        return accept(drawn, pairs.scrambled(), pairs.firstRawId(), pairs.lastRawId(), requestedAtNs);
    }

    @Override
    public void disconnect() {
        api.disconnect();
    }

    @Override
    public void close() {
        api.close();
    }

    private Batch accept(HttpApi.Drawn<?> drawn, List<Run> runs, long firstRawId, long lastRawId, long requestedAtNs) {
        // Each replica has its own grants, so another's IDs may be lower, unless they are globally ordered.
        String replica = drawn.isGloballyOrdered() ? "" : drawn.replica();
        requireAbove(highestIdByReplica.getOrDefault(replica, 0L), firstRawId);
        highestIdByReplica.remove(replica);
        highestIdByReplica.put(replica, lastRawId);
        if (highestIdByReplica.size() > MAX_REPLICAS) {
            highestIdByReplica.remove(highestIdByReplica.keySet().iterator().next());
        }
        if (drawn.isGloballyOrdered()) {
            return new Batch(runs, Expiry.ofGlobalOrder(requestedAtNs));
        }
        return new Batch(
                runs, isPool() ? Expiry.ofPool(requestedAtNs, drawn.validForMs()) : Expiry.ofSnowflakes(requestedAtNs));
    }

    /**
     * Refuses a scrambled resource. It probes once, after the first draw, since by then the sidecar knows the encoding
     * and it is frozen.
     */
    private void requireUnscrambled() {
        if (!isKnownUnscrambled
                && ScrambleProbe.isScrambled(rawId -> api.encode(name, rawId))
                && !formDeniesScrambling()) {
            throw ScramblePolicy.refusal(name);
        }
        isKnownUnscrambled = true;
    }

    /** The probe takes a width, a template or a check character for scrambling. A sidecar that knows those also has a form. */
    private boolean formDeniesScrambling() {
        try {
            return !api.form(name).scrambled();
        } catch (FirnRefusedException olderSidecar) {
            return false;
        }
    }

    /**
     * Rejects a batch that does not rise. A sidecar that lost its checkpoint may be briefly behind, and one that lost
     * all its state would repeat IDs.
     */
    private void requireAbove(long highestId, long firstId) {
        if (firstId <= highestId) {
            throw new FirnUnavailableException(
                    new Problem(
                            "WentBack",
                            "Firn offered %d for %s, but this client has had IDs up to %d. If this lasts, the resource lost its state: move it above every ID in use."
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
