package dev.firn.sidecar.keys;

import dev.firn.issuer.queue.RequestQueue;
import dev.firn.issuer.transport.Scheduler;
import dev.firn.model.Clock;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Refusal;
import dev.firn.sidecar.net.HeapBudget;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** What one key is using, against its limits. It outlasts edits of the key, so that an edit resets no limit and no metric. */
public final class KeyUsage {
    /** Each unknown name costs a request to the operator, and a place in a table that all keys share. */
    private static final int FAILED_LOOKUPS_PER_SECOND = 100;

    private final TokenBucket ids;
    private final TokenBucket failedLookups;
    private final HeapBudget heap;
    private final Map<String, Long> refusalsByReason = new TreeMap<>();
    private final Map<RequestQueue, KeyQueue> queues = new HashMap<>();
    private final Scheduler scheduler;
    private final Clock clock;
    private Key key;
    private int waitingRequests;
    private long issuedIds;

    KeyUsage(Key key, HeapBudget allKeys, Scheduler scheduler, Clock clock) {
        this.scheduler = scheduler;
        this.clock = clock;
        this.key = key;
        this.ids = new TokenBucket(clock, key.limits().idsPerSecond());
        this.failedLookups = new TokenBucket(clock, FAILED_LOOKUPS_PER_SECOND);
        this.heap = allKeys.part(heapBytes(key));
    }

    public Key key() {
        return key;
    }

    public HeapBudget heap() {
        return heap;
    }

    public int waitingRequests() {
        return waitingRequests;
    }

    public long issuedIds() {
        return issuedIds;
    }

    public Map<String, Long> refusalsByReason() {
        return Collections.unmodifiableMap(refusalsByReason);
    }

    void update(Key edited) {
        key = edited;
        ids.setRate(edited.limits().idsPerSecond());
        heap.resize(heapBytes(edited));
    }

    KeyQueue queueFor(RequestQueue resource) {
        return queues.computeIfAbsent(resource, first -> new KeyQueue(this, scheduler, clock));
    }

    void refuseHeld(Refusal refusal) {
        List.copyOf(queues.values()).forEach(queue -> queue.refuseHeld(refusal));
    }

    /** How many IDs the key's rate allows now, up to this many. */
    int affordableIds(int max) {
        return ids.available(max);
    }

    /** Counts IDs that were drawn with no wait. */
    void spend(int count) {
        ids.take(count);
        issuedIds += count;
    }

    /** Admits a request for IDs, or says why not. Call {@link #endRequest} for each that is admitted. */
    Optional<Refusal> beginRequest(int count) {
        long waitMs = ids.waitMs(count);
        Optional<Refusal> refusal = waitMs > 0
                ? Optional.of(new Refusal(
                        Reason.KeyRateLimited.name(),
                        overLimit("idsPerSecond", key.limits().idsPerSecond()),
                        waitMs))
                : beginWait();
        if (refusal.isEmpty()) {
            ids.take(count);
        }
        return refusal;
    }

    void endRequest(int count, int issued) {
        waitingRequests--;
        ids.giveBack(count - issued);
        issuedIds += issued;
    }

    /** Admits the lookup of a name, or says why not. Call {@link #endLookup} for each that is admitted. */
    Optional<Refusal> beginLookup() {
        return failedLookups.waitMs(1) > 0
                ? Optional.of(Reason.KeyRateLimited.because(
                        "This key has asked for too many names that do not exist. Correct them, and retry."))
                : beginWait();
    }

    void endLookup(boolean found) {
        waitingRequests--;
        failedLookups.take(found ? 0 : 1);
    }

    Refusal tooManyConnections() {
        return Reason.KeyRateLimited.because(
                overLimit("connections", key.limits().connections()));
    }

    /** Counts the refusal, and returns it. */
    Refusal counted(Refusal refusal) {
        refusalsByReason.merge(refusal.reason(), 1L, Long::sum);
        return refusal;
    }

    private Optional<Refusal> beginWait() {
        if (waitingRequests >= key.limits().waitingRequests()) {
            return Optional.of(Reason.KeyRateLimited.because(
                    overLimit("waitingRequests", key.limits().waitingRequests())));
        }
        waitingRequests++;
        return Optional.empty();
    }

    private String overLimit(String limit, int value) {
        return "The key " + key.name() + " is at its limits." + limit + " of " + value
                + ". Retry, or have that raised.";
    }

    private static long heapBytes(Key key) {
        return (long) key.limits().memoryMiB() << 20;
    }
}
