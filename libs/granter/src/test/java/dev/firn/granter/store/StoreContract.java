package dev.firn.granter.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.model.ResourceKey;
import dev.firn.model.encoding.Format;
import dev.firn.model.protocol.Window;
import dev.firn.model.settings.ClockSettings;
import dev.firn.model.settings.ClusterShare;
import dev.firn.model.settings.CommonSettings;
import dev.firn.model.settings.EncodingSettings;
import dev.firn.model.settings.GeneratorSettings;
import dev.firn.model.settings.Layout;
import dev.firn.model.settings.PoolSettings;
import dev.firn.model.settings.SqlRow;
import dev.firn.model.settings.WorkerRange;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What every {@link Store} must do. Each test uses a resource of its own, so the store may be shared. */
public abstract class StoreContract {
    private static final long NOW_MS = Instant.parse("2027-03-04T05:06:07.089Z").toEpochMilli();
    private static final Holder HOLDER = new Holder(new Holder.Pod("shop", "web-1", "pod-uid"), "0".repeat(32));

    protected final ResourceKey resource = new ResourceKey("contract", "r-" + UUID.randomUUID());

    protected abstract Store store();

    /** As someone other than Firn would. */
    protected abstract void deleteLedger();

    protected abstract void deleteLease(int workerId);

    protected static Ledger poolLedger(long counter) {
        PoolSettings settings = new PoolSettings(
                OptionalLong.of(7),
                Long.MAX_VALUE,
                11,
                13,
                17,
                19_000,
                23,
                Optional.of(new SqlRow(
                        SqlRow.Dialect.MariaDB,
                        "db:3306",
                        "leaf",
                        "ids.leaf_alloc",
                        "订单",
                        "firn",
                        SqlRow.Tls.Verified)),
                new CommonSettings(
                        List.of("a"),
                        List.of("Order.Id"),
                        new EncodingSettings(
                                Format.Base62,
                                "t_",
                                Optional.of(
                                        new EncodingSettings.Scramble("firn", "key", "sha256:0123456789abcdef", 5))),
                        new ClusterShare(2, 3, true)));
        RangeAllocation allocation = new RangeAllocation(settings, counter, Long.MAX_VALUE - 1, NOW_MS + 1);
        return new Ledger(
                "uid", true, true, NOW_MS, Ledger.RecoveryCause.None, Optional.empty(), allocation, LedgerNotes.NONE);
    }

    protected static Ledger generatorLedger() {
        GeneratorSettings settings = new GeneratorSettings(
                new Layout(1288834974657L, 10, 39, 16, 8, Layout.Order.SequenceWorker),
                new WorkerRange(2, 900),
                29,
                90_000,
                new ClockSettings(ClockSettings.OnRollback.Wait, 7, 1_500, 2_500, true),
                new CommonSettings(List.of("a", "b"), List.of(), EncodingSettings.PLAIN, ClusterShare.WHOLE));
        WorkerAllocation allocation = new WorkerAllocation(settings, NOW_MS + 2, NOW_MS + 1, Set.of(2, 3, 4, 9, 900));
        return new Ledger(
                "", false, true, NOW_MS, Ledger.RecoveryCause.Replaced, Optional.of("why \"so\""), allocation, notes());
    }

    private static LedgerNotes notes() {
        HistoryGap gap = new HistoryGap(
                HistoryGap.Cause.Replacement, "earlier-uid", NOW_MS - 1, 0, new UpperBound(Long.MAX_VALUE, 31, 37));
        return new LedgerNotes(
                gap,
                (1L << 53) + 1,
                41,
                43,
                47,
                true,
                Map.of("Order.Id", 2L, "order_id", 1L),
                Optional.of(new OrderingLease(
                        "00ff",
                        Optional.of(new Holder(new Holder.Pod("shop", "gateway", "uid"), "ab")),
                        "10.0.0.1:7410",
                        1,
                        2)),
                new PeriodCounters(new TreeMap<>(Map.of(20270101L, 123L)), 456));
    }

    protected static WorkerLease held(Stored<WorkerLease> read, long ceilingMs) {
        return new WorkerLease(
                read.uid(), Optional.of(HOLDER), new Window(read.value().workerId(), NOW_MS, ceilingMs), NOW_MS);
    }

    @Test
    void startsEmpty() {
        assertThat(store().ledger(resource)).isEmpty();
        assertThat(store().leases(resource)).isEmpty();
        assertThat(store().lease(resource, 0)).isEmpty();
    }

    @Test
    void keepsEveryFieldOfAPoolLedgerExactly() {
        Ledger ledger = poolLedger((1L << 53) + 1);
        Stored<Ledger> created = store().createLedger(resource, ledger);
        assertThat(created.value()).isEqualTo(ledger);
        assertThat(store().ledger(resource)).contains(created);
    }

    @Test
    void keepsEveryFieldOfAGeneratorLedgerExactly() {
        Stored<Ledger> created = store().createLedger(resource, generatorLedger());
        assertThat(created.value()).isEqualTo(generatorLedger());
        assertThat(store().ledger(resource)).contains(created);
    }

    @Test
    void addsAndRemovesALedgersNotes() {
        Stored<Ledger> created = store().createLedger(resource, poolLedger(1));
        Stored<Ledger> noted =
                store().updateLedger(resource, created, poolLedger(1).withNotes(notes()));
        assertThat(store().ledger(resource).orElseThrow().value().notes()).isEqualTo(notes());

        Stored<Ledger> otherNotes =
                new Stored<>(noted.uid(), noted.version(), noted.value().withNotes(notes().withFloor(5, 41)));
        assertConflict(() -> store().updateLedger(resource, otherNotes, poolLedger(2)));

        store().updateLedger(resource, noted, poolLedger(2));
        assertThat(store().ledger(resource).orElseThrow().value()).isEqualTo(poolLedger(2));
    }

    @Test
    void createsALedgerOnlyOnce() {
        Stored<Ledger> first = store().createLedger(resource, poolLedger(1));
        assertConflict(() -> store().createLedger(resource, poolLedger(2)));
        assertThat(store().ledger(resource)).contains(first);
    }

    @Test
    void refusesALedgerUpdateFromAStaleRead() {
        Stored<Ledger> read = store().createLedger(resource, poolLedger(1));
        Stored<Ledger> winner = store().updateLedger(resource, read, poolLedger(2));
        assertConflict(() -> store().updateLedger(resource, read, poolLedger(3)));
        assertThat(store().ledger(resource)).contains(winner);
        assertThat(winner.uid()).isEqualTo(read.uid());
        assertThat(winner.version()).isNotEqualTo(read.version());
    }

    @Test
    void refusesALedgerUpdateWhoseVersionNowMeansAnotherValue() {
        Stored<Ledger> current = store().createLedger(resource, poolLedger(1));
        Ledger next = poolLedger(3).withHeartbeatAtLeast(NOW_MS + 2);
        for (Ledger other : List.of(poolLedger(2), poolLedger(1).withHeartbeatAtLeast(NOW_MS + 1))) {
            Stored<Ledger> fromLostHistory = new Stored<>(current.uid(), current.version(), other);
            assertConflict(() -> store().updateLedger(resource, fromLostHistory, next));
        }
        assertThat(store().ledger(resource)).contains(current);
    }

    @Test
    void neverUpdatesALedgerThatWasDeleted() {
        Stored<Ledger> read = store().createLedger(resource, poolLedger(1));
        deleteLedger();
        assertConflict(() -> store().updateLedger(resource, read, poolLedger(2)));
        assertThat(store().ledger(resource)).isEmpty();

        Stored<Ledger> successor = store().createLedger(resource, poolLedger(1));
        assertThat(successor.uid()).isNotEqualTo(read.uid());
        assertConflict(() -> store().updateLedger(resource, read, poolLedger(2)));
    }

    @Test
    void losesNoUpdateToARace() {
        store().createLedger(resource, poolLedger(0));
        ExecutorService threads = Executors.newFixedThreadPool(4);
        List<CompletableFuture<OptionalLong>> attempts = Stream.generate(
                        () -> CompletableFuture.supplyAsync(this::tryToAdvance, threads))
                .limit(60)
                .toList();
        long[] won = attempts.stream().flatMapToLong(it -> it.join().stream()).toArray();
        threads.shutdown();
        assertThat(won).isNotEmpty().doesNotHaveDuplicates();
        assertThat(store().ledger(resource).orElseThrow().value()).isEqualTo(poolLedger(won.length));
    }

    @Test
    void keepsEveryFieldOfALeaseExactly() {
        Stored<WorkerLease> blank = store().createLease(resource, WorkerLease.blank(5, NOW_MS));
        assertThat(blank.value()).isEqualTo(WorkerLease.blank(5, NOW_MS));
        assertThat(WorkerLease.isBlank(blank)).isTrue();

        Stored<WorkerLease> granted = store().updateLease(resource, blank, held(blank, NOW_MS + 1));
        assertThat(granted.value()).isEqualTo(held(blank, NOW_MS + 1));
        assertThat(WorkerLease.isBlank(granted)).isFalse();
        assertThat(store().lease(resource, 5)).contains(granted);

        WorkerLease released =
                new WorkerLease(blank.uid(), Optional.empty(), new Window(5, NOW_MS, NOW_MS), NOW_MS + 3);
        store().updateLease(resource, granted, released);
        assertThat(store().lease(resource, 5).orElseThrow().value()).isEqualTo(released);
    }

    @Test
    void listsOnlyTheResourcesOwnLeases() {
        Stored<WorkerLease> one = store().createLease(resource, WorkerLease.blank(1, NOW_MS));
        Stored<WorkerLease> two = store().createLease(resource, WorkerLease.blank(2, NOW_MS));
        store().createLease(new ResourceKey("other", resource.name()), WorkerLease.blank(3, NOW_MS));
        store().createLease(new ResourceKey("contract", resource.name() + "-1"), WorkerLease.blank(1, NOW_MS));
        assertThat(store().leases(resource)).containsExactlyInAnyOrder(one, two);
    }

    @Test
    void createsALeaseOnlyOnce() {
        Stored<WorkerLease> first = store().createLease(resource, WorkerLease.blank(0, NOW_MS));
        assertConflict(() -> store().createLease(resource, WorkerLease.blank(0, NOW_MS + 1)));
        assertThat(store().lease(resource, 0)).contains(first);
    }

    @Test
    void refusesALeaseUpdateFromAStaleRead() {
        Stored<WorkerLease> read = store().createLease(resource, WorkerLease.blank(0, NOW_MS));
        Stored<WorkerLease> winner = store().updateLease(resource, read, held(read, NOW_MS + 1));
        assertConflict(() -> store().updateLease(resource, read, held(read, NOW_MS + 2)));
        assertThat(store().lease(resource, 0)).contains(winner);
    }

    @Test
    void refusesALeaseUpdateWhoseVersionNowMeansAnotherValue() {
        Stored<WorkerLease> blank = store().createLease(resource, WorkerLease.blank(0, NOW_MS));
        Stored<WorkerLease> current = store().updateLease(resource, blank, held(blank, NOW_MS + 9));
        Stored<WorkerLease> fromLostHistory = new Stored<>(current.uid(), current.version(), held(blank, NOW_MS + 1));
        assertConflict(() -> store().updateLease(resource, fromLostHistory, held(blank, NOW_MS + 2)));
        assertThat(store().lease(resource, 0)).contains(current);
    }

    @Test
    void neverUpdatesALeaseThatWasDeleted() {
        Stored<WorkerLease> read = store().createLease(resource, WorkerLease.blank(0, NOW_MS));
        deleteLease(0);
        assertConflict(() -> store().updateLease(resource, read, held(read, NOW_MS + 1)));
        assertThat(store().lease(resource, 0)).isEmpty();

        Stored<WorkerLease> successor = store().createLease(resource, WorkerLease.blank(0, NOW_MS));
        assertConflict(() -> store().updateLease(resource, read, held(read, NOW_MS + 1)));
        assertThat(store().lease(resource, 0)).contains(successor);
    }

    private OptionalLong tryToAdvance() {
        Stored<Ledger> read = store().ledger(resource).orElseThrow();
        long next = read.value().allocation().highWaterMark() + 1;
        try {
            store().updateLedger(resource, read, poolLedger(next));
            return OptionalLong.of(next);
        } catch (ConflictException lost) {
            return OptionalLong.empty();
        }
    }

    private static void assertConflict(Runnable write) {
        assertThatThrownBy(write::run).isInstanceOf(ConflictException.class);
    }
}
