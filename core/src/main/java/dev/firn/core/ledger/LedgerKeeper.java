package dev.firn.core.ledger;

import dev.firn.core.ResourceKey;
import dev.firn.core.protocol.Reason;
import dev.firn.core.protocol.Refusal;
import dev.firn.core.protocol.RefusedException;
import dev.firn.core.store.Allocation;
import dev.firn.core.store.ConflictException;
import dev.firn.core.store.Declaration;
import dev.firn.core.store.Declarations;
import dev.firn.core.store.Ledger;
import dev.firn.core.store.Store;
import dev.firn.core.store.Stored;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** Makes every read and write of a ledger. Thread-safe, and safe beside any number of other replicas. */
public final class LedgerKeeper {
    /** Well above the longest run of steps, which leaves room for lost races. */
    private static final int MAX_STEPS = 24;

    /** Told of each recovery that this replica wrote. */
    @FunctionalInterface
    public interface RecoveryListener {
        void recovered(ResourceKey resource, Ledger before, Ledger after);
    }

    /** A ledger that grants may be made from, and the time at which that was true. */
    public record Open(Stored<Ledger> stored, long nowMs) {
        public Ledger ledger() {
            return stored.value();
        }
    }

    private record Read(Optional<Stored<Ledger>> ledger, boolean wentBack) {}

    private final Store store;
    private final Declarations declarations;
    private final ControlPlaneClock clock;
    private final History history;
    private final RecoveryListener listener;
    private final Witness witness = new Witness();

    public LedgerKeeper(
            Store store,
            Declarations declarations,
            ControlPlaneClock clock,
            History history,
            RecoveryListener listener) {
        this.store = store;
        this.declarations = declarations;
        this.clock = clock;
        this.history = history;
        this.listener = listener;
    }

    /**
     * Brings the ledger into agreement with its resource. Call it when either changes.
     *
     * @throws RefusedException if the clock is skewed, or other writers keep winning
     */
    public Situation sync(ResourceKey resource) {
        for (int steps = 0; steps < MAX_STEPS; steps++) {
            Situation situation = survey(resource);
            Optional<Situation.Step> step = situation.nextStep();
            if (step.isEmpty()) {
                return situation;
            }
            try {
                take(step.get(), situation);
            } catch (ConflictException lostRace) {
                // The next survey shows what the winner left to do.
            }
        }
        throw new RefusedException(contended(resource));
    }

    /** Writes the heartbeat if it is due. That is one read and one write, unless the ledger needs more. */
    public void beat(ResourceKey resource) {
        Read read = read(resource);
        long nowMs = clock.nowMs();
        Optional<Stored<Ledger>> usual = read.ledger.filter(
                it -> !read.wentBack && isServing(it, nowMs) && history.isWithinStep(it.value(), nowMs));
        if (usual.isEmpty()) {
            sync(resource);
        } else if (history.isHeartbeatDue(usual.get().value(), nowMs)) {
            Ledger ledger = usual.get().value();
            try {
                update(
                        resource,
                        usual.get(),
                        history.beat(ledger.withAllocation(ledger.allocation().accrue(nowMs)), nowMs));
            } catch (ConflictException lostRace) {
                // The winner moved the heartbeat.
            }
        }
    }

    /**
     * Reads the ledger for a grant, repairing it first if need be.
     *
     * @throws RefusedException if nothing can be granted from it
     */
    public Open open(ResourceKey resource) {
        Read read = read(resource);
        long nowMs = clock.nowMs();
        if (!read.wentBack && read.ledger.isPresent() && isServing(read.ledger.get(), nowMs)) {
            return new Open(read.ledger.get(), nowMs);
        }
        Situation settled = sync(resource);
        settled.refusal().ifPresent(refusal -> {
            throw new RefusedException(refusal);
        });
        return new Open(settled.ledger().orElseThrow(), settled.nowMs());
    }

    /**
     * Writes a reservation, if it changes anything. On return it may be served.
     *
     * @throws ConflictException if the ledger has moved on, or the write may have landed on a restored snapshot
     */
    public void reserve(ResourceKey resource, Open open, Allocation next) {
        Ledger reserved = open.ledger().reserving(next);
        if (!reserved.equals(open.ledger())) {
            Stored<Ledger> written = update(resource, open.stored, history.beat(reserved, open.nowMs));
            if (history.isStale(written.value(), clock.nowMs())) {
                throw new ConflictException("ledger " + resource.ledgerName());
            }
        }
    }

    public static Refusal contended(ResourceKey resource) {
        return Reason.Overloaded.because("Other operator replicas kept writing " + resource + " first. Retry.");
    }

    private boolean isServing(Stored<Ledger> stored, long nowMs) {
        Ledger ledger = stored.value();
        return ledger.recordedUid().equals(stored.uid())
                && ledger.declared()
                && ledger.doubt() == Ledger.Doubt.None
                && ledger.conflict().isEmpty()
                && !history.isStale(ledger, nowMs);
    }

    private Situation survey(ResourceKey resource) {
        Read read = read(resource);
        List<Declaration> declared = declarations.read(resource);
        OptionalLong orphanCeilingMs =
                read.ledger.filter(it -> it.value().isBlank()).isEmpty()
                        ? OptionalLong.empty()
                        : store.leases(resource).stream()
                                .mapToLong(lease -> lease.value().window().ceilingMs())
                                .max();
        return new Situation(resource, read.ledger, declared, orphanCeilingMs, read.wentBack, clock.nowMs(), history);
    }

    private void take(Situation.Step step, Situation situation) {
        ResourceKey resource = situation.resource();
        if (step instanceof Situation.Create create) {
            store.createLedger(resource, create.ledger());
            return;
        }
        Stored<Ledger> read = situation.ledger().orElseThrow();
        if (step instanceof Situation.Stamp stamp) {
            declarations.stamp(resource, stamp.declaration(), read.uid());
        } else if (step instanceof Situation.Update update) {
            update(resource, read, update.next());
            if (read.value().doubt() != Ledger.Doubt.None && update.next().doubt() == Ledger.Doubt.None) {
                listener.recovered(resource, read.value(), update.next());
            }
        }
    }

    private Read read(ResourceKey resource) {
        Optional<Witness.Seen> seen = witness.recall(resource);
        Optional<Stored<Ledger>> ledger = store.ledger(resource);
        ledger.ifPresent(stored -> witness.note(resource, stored));
        return new Read(
                ledger, ledger.isPresent() && seen.isPresent() && seen.get().isBeyond(ledger.get()));
    }

    private Stored<Ledger> update(ResourceKey resource, Stored<Ledger> read, Ledger next) {
        Stored<Ledger> written = store.updateLedger(resource, read, next);
        witness.note(resource, written);
        return written;
    }
}
