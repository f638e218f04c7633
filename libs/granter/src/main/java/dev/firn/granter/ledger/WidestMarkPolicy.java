package dev.firn.granter.ledger;

import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.Mark;
import dev.firn.granter.store.UpperBound;
import java.util.Map;
import java.util.Optional;

/**
 * Decides when the widest mark must be rewritten. That mark covers everything that a ledger has ever allowed, so a
 * recovery from the mark alone is safe whatever the spec says by then. It is rewritten only when the ledger is about to
 * reach further, and never for a grant.
 *
 * @param next what the ledger is about to become
 */
record WidestMarkPolicy(String ledgerUid, Ledger current, Ledger next, long clockMs, HeartbeatPolicy heartbeats) {
    /**
     * Returns the mark to write in place of this one. It is empty if the stored one is enough, or the ledger needs
     * none.
     */
    Optional<Mark> replacing(Optional<Mark> stored) {
        // An unconfirmed pool's bound says nothing of an earlier life, so it must not stand in for the worst case.
        if (!heartbeats.restorable() || next.isBlank() || (next.isUnconfirmed() && stored.isEmpty())) {
            return Optional.empty();
        }
        Mark needed = Mark.of(ledgerUid, next, clockMs);
        Map<String, String> frozen = FrozenSettings.forMark(next.allocation().settings());
        Optional<Mark> earlier = stored.filter(it -> it.kind() == needed.kind());
        // A ledger in doubt may have learnt its gap's bound from a mark that is gone by now.
        UpperBound bound = needed.bound().max(next.gap().bound());
        boolean widens = !UpperBound.of(current, clockMs).covers(needed.bound());
        // The mark is dated ahead, so that a busy ledger's heartbeats do not outdate it before the widening is written.
        long heartbeatMs = needed.heartbeatMs() + HeartbeatPolicy.HEARTBEAT_STEP_MS;
        boolean keepsSettings = current.frozen()
                && current.allocation().settings().equals(next.allocation().settings());
        // A replica that paused after reading the ledger must not undo a later mark.
        boolean isSufficient = earlier.filter(it -> it.ledgerUid().equals(ledgerUid)
                        && (it.frozenSettings().equals(frozen) || (keepsSettings && it.heartbeatMs() > heartbeatMs))
                        && it.bound().covers(bound)
                        && (!widens || it.heartbeatMs() >= needed.heartbeatMs()))
                .isPresent();
        if (isSufficient) {
            return Optional.empty();
        }
        // Until the ledger is frozen, nothing was granted under the settings that it had before.
        Optional<Mark> kept =
                earlier.filter(it -> current.frozen() || it.frozenSettings().equals(frozen));
        return Optional.of(new Mark(
                ledgerUid,
                needed.kind(),
                Math.max(heartbeatMs, kept.map(Mark::heartbeatMs).orElse(0L)),
                Math.max(current.reached(), kept.map(Mark::highWaterMark).orElse(0L)),
                kept.map(it -> it.bound().max(bound)).orElse(bound),
                frozen));
    }
}
