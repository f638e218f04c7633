package dev.firn.granter.ledger;

import dev.firn.granter.store.Allocation;
import dev.firn.granter.store.ClusterContext;
import dev.firn.granter.store.ConflictException;
import dev.firn.granter.store.Declarations;
import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.LedgerNotes;
import dev.firn.granter.store.Mark;
import dev.firn.granter.store.RangeAllocation;
import dev.firn.granter.store.SqlRows;
import dev.firn.granter.store.Store;
import dev.firn.granter.store.Stored;
import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.Refusal;
import dev.firn.model.protocol.RefusedException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionException;

/**
 * Makes every write of a ledger, and opens it for grants. It reads with {@link LedgerReader}, lets {@link
 * LedgerPlanner} decide one step, writes that step, and repeats until nothing is left to do. It is thread-safe, and
 * safe beside any number of other replicas.
 */
public final class LedgerManager {
    /** The most steps of one sync. It is well above the longest plan, which leaves room for lost races. */
    private static final int MAX_STEPS = 32;

    /** Is told of each recovery that this replica wrote. */
    @FunctionalInterface
    public interface RecoveryListener {
        void recovered(ResourceKey resource, Ledger before, Ledger after);
    }

    /** A ledger that grants may be made from, and the control plane's time at which that was true. */
    public record OpenLedger(Stored<Ledger> stored, long clockMs) {
        public Ledger ledger() {
            return stored.value();
        }

        /** The time that the ledger's rules go by. */
        public long nowMs() {
            return ledger().timeAt(clockMs);
        }

        public Mark mark() {
            return Mark.of(stored.uid(), ledger(), clockMs);
        }
    }

    private final CheckInTimer checkIns = new CheckInTimer();
    private final LedgerReader reader;
    private final Store store;
    private final Declarations declarations;
    private final ClusterContext context;
    private final ControlPlaneClock clock;
    private final HeartbeatPolicy heartbeats;
    private final RewindDetector detector;
    private final RecoveryListener listener;

    public LedgerManager(
            Store store,
            Declarations declarations,
            ClusterContext context,
            ControlPlaneClock clock,
            HeartbeatPolicy heartbeats,
            RewindDetector detector,
            RecoveryListener listener) {
        this.reader = new LedgerReader(store, declarations, context, clock, heartbeats, detector, checkIns);
        this.store = store;
        this.declarations = declarations;
        this.context = context;
        this.clock = clock;
        this.heartbeats = heartbeats;
        this.detector = detector;
        this.listener = listener;
    }

    /** Reads all that {@link #sync} would begin from, and writes nothing. */
    public LedgerSnapshot readSnapshot(ResourceKey resource) {
        return reader.readSnapshot(resource, List.of(), Optional.empty());
    }

    /**
     * Brings the ledger into agreement with its resource. Call it when either changes.
     *
     * @throws RefusedException if the clock is skewed, or other writers keep winning
     */
    public LedgerSnapshot sync(ResourceKey resource) {
        return sync(resource, List.of(), Optional.empty());
    }

    /**
     * As {@link #sync}, but it leaves the rest to a replica that writes first. Replicas then share a burst of new
     * resources, and do not each repeat every step.
     *
     * @throws ConflictException at the first lost race
     */
    public LedgerSnapshot syncUnlessRaced(ResourceKey resource) {
        return sync(resource, List.of(), Optional.empty(), false);
    }

    /** As {@link #sync}, but also closes a shared row that the pool is leaving. It may block on that database. */
    public LedgerSnapshot syncAndCloseRow(ResourceKey resource, SqlRows rows) {
        LedgerSnapshot snapshot = sync(resource);
        Optional<RowHandover> handover = snapshot.rowToClose();
        if (handover.isEmpty()) {
            return snapshot;
        }
        try {
            rows.close(resource, handover.get().row(), handover.get().start()).join();
        } catch (CompletionException failure) {
            throw failure.getCause() instanceof RefusedException refused ? refused : failure;
        }
        return sync(resource, List.of(), handover);
    }

    private LedgerSnapshot sync(ResourceKey resource, List<Mark> holders, Optional<RowHandover> closedRow) {
        return sync(resource, holders, closedRow, true);
    }

    private LedgerSnapshot sync(
            ResourceKey resource, List<Mark> holders, Optional<RowHandover> closedRow, boolean persists) {
        for (int steps = 0; steps < MAX_STEPS; steps++) {
            LedgerSnapshot snapshot = reader.readSnapshot(resource, holders, closedRow);
            Optional<LedgerPlanner.Step> step = new LedgerPlanner(snapshot).nextStep();
            if (step.isEmpty()) {
                return snapshot;
            }
            try {
                take(step.get(), snapshot);
            } catch (ConflictException lostRace) {
                if (!persists) {
                    throw lostRace;
                }
                // The next read shows what the winner left to do.
            }
        }
        throw new RefusedException(contended(resource));
    }

    /** Writes the heartbeat if it is due. That is one read and one write, unless the ledger needs more. */
    public void writeHeartbeat(ResourceKey resource) {
        Optional<OpenLedger> usual = serving(reader.read(resource, List.of()))
                .filter(it -> heartbeats.isWithinStep(it.ledger(), it.nowMs()));
        if (usual.isEmpty()) {
            sync(resource);
        } else if (heartbeats.isHeartbeatDue(usual.get().ledger(), usual.get().nowMs())) {
            OpenLedger open = usual.get();
            Ledger accrued =
                    open.ledger().withAllocation(open.ledger().allocation().accrue(open.nowMs()));
            try {
                update(resource, open.stored, heartbeats.advance(accrued, open.nowMs()), open.clockMs);
            } catch (ConflictException lostRace) {
                // The replica that won the race has moved the heartbeat.
            }
        }
    }

    /**
     * Reads the ledger for a grant, repairing it first if need be.
     *
     * @param holders the marks that holders sent with their requests
     * @throws RefusedException if nothing can be granted from it
     */
    public OpenLedger open(ResourceKey resource, List<Mark> holders) {
        LedgerReader.Read read = reader.read(resource, holders);
        checkIns.notePod(read.clockMs());
        OpenLedger open = serving(read).orElseGet(() -> repair(resource, holders));
        if (checkIns.resumedWithoutHolders(open.ledger(), open.clockMs)) {
            throw new RefusedException(LedgerSnapshot.awaitingHolders(resource));
        }
        return open;
    }

    private OpenLedger repair(ResourceKey resource, List<Mark> holders) {
        LedgerSnapshot settled = sync(resource, holders, Optional.empty());
        settled.refusal().ifPresent(refusal -> {
            throw new RefusedException(refusal);
        });
        return new OpenLedger(settled.ledger().orElseThrow(), settled.clockMs());
    }

    /**
     * Writes a reservation, if it changes anything. On return it may be served.
     *
     * @throws ConflictException if the ledger has moved on, or the write may have landed on a restored snapshot
     */
    public OpenLedger reserve(ResourceKey resource, OpenLedger open, Allocation next) {
        return reserve(resource, open, next, open.ledger().notes());
    }

    /** As {@link #reserve(ResourceKey, OpenLedger, Allocation)}, with new notes in the same write. */
    public OpenLedger reserve(ResourceKey resource, OpenLedger open, Allocation next, LedgerNotes notes) {
        Ledger reserved = open.ledger().reserving(next).withNotes(notes);
        if (reserved.equals(open.ledger())) {
            return open;
        }
        Stored<Ledger> written =
                update(resource, open.stored, heartbeats.advance(reserved, open.nowMs()), open.clockMs);
        if (isStaleNow(written.value())) {
            throw new ConflictException("ledger " + resource.ledgerName());
        }
        return new OpenLedger(written, open.clockMs);
    }

    public static Refusal contended(ResourceKey resource) {
        return Reason.Overloaded.because("Other operator replicas kept writing " + resource + " first. Retry.");
    }

    /** Returns the ledger if this one read shows that grants may be made from it, which is the usual case. */
    private Optional<OpenLedger> serving(LedgerReader.Read read) {
        return read.ledger()
                .map(stored -> new OpenLedger(stored, read.clockMs()))
                .filter(open -> isServing(open, read.seen()));
    }

    private boolean isServing(OpenLedger open, List<Mark> seen) {
        Ledger ledger = open.ledger();
        return ledger.recordedUid().equals(open.stored.uid())
                && ledger.declared()
                && ledger.recoveryCause() == Ledger.RecoveryCause.None
                && ledger.conflict().isEmpty()
                && !heartbeats.isStale(ledger, open.nowMs())
                && !heartbeats.isAhead(ledger, open.nowMs())
                && seen.stream()
                        .allMatch(
                                mark -> LostHistoryDetector.applySeenMark(ledger, open.stored.uid(), mark, open.nowMs())
                                        .equals(ledger));
    }

    private void take(LedgerPlanner.Step step, LedgerSnapshot snapshot) {
        ResourceKey resource = snapshot.resource();
        if (step instanceof LedgerPlanner.Create create) {
            store.createLedger(resource, create.ledger());
        } else if (step instanceof LedgerPlanner.Annotate annotate) {
            declarations.annotate(resource, annotate.read(), annotate.next());
        } else if (step instanceof LedgerPlanner.WriteMark mark) {
            context.writeMark(resource, snapshot.evidence().markObject(), mark.next());
        } else if (step instanceof LedgerPlanner.Update update) {
            Stored<Ledger> read = snapshot.ledger().orElseThrow();
            update(resource, read, update.next(), snapshot.clockMs());
            if (read.value().recoveryCause() != Ledger.RecoveryCause.None
                    && update.next().recoveryCause() == Ledger.RecoveryCause.None) {
                listener.recovered(resource, read.value(), update.next());
            }
        }
    }

    private Stored<Ledger> update(ResourceKey resource, Stored<Ledger> read, Ledger next, long clockMs) {
        Stored<Ledger> written = store.updateLedger(resource, read, next);
        detector.note(resource, written, clockMs);
        dropExcessCredit(resource, written);
        return written;
    }

    /**
     * Drops credit beyond an hour's worth, by a second write, which lowers the pool's rate limit line. It does not
     * follow up a write that landed late on a restored snapshot. That write may have lowered the line once already,
     * which is as much as a recovery allows for.
     */
    private void dropExcessCredit(ResourceKey resource, Stored<Ledger> written) {
        Ledger ledger = written.value();
        if (ledger.recoveryCause() == Ledger.RecoveryCause.None
                && ledger.allocation() instanceof RangeAllocation ranges
                && ranges.excessCredit() > 0
                && !isStaleNow(ledger)) {
            try {
                store.updateLedger(resource, written, ledger.withAllocation(ranges.accrue(ranges.limitAtMs())));
            } catch (ConflictException lostRace) {
                // The replica that won the race has dropped the credit.
            }
        }
    }

    private boolean isStaleNow(Ledger ledger) {
        return heartbeats.isStale(ledger, ledger.timeAt(clock.nowMs()));
    }
}
