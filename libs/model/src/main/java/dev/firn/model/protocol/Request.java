package dev.firn.model.protocol;

import dev.firn.model.ResourceKey;
import java.util.OptionalInt;

/** What a holder asks of the operator. */
public sealed interface Request {
    /** Asks which resource of the pod's own namespace has this name or alias. */
    record Lookup(String name) implements Request {}

    /** A request about one holder's grants. */
    sealed interface OfHolder extends Request {
        ResourceKey resource();

        /**
         * A random value that the holder makes when it starts with no checkpoint. With the pod's UID it identifies the
         * holder.
         */
        String token();

        default OptionalInt workerId() {
            return OptionalInt.empty();
        }

        /** The receipt from the holder's latest {@link LedgerNotice}, or empty text. */
        default String receipt() {
            return "";
        }
    }

    /** Shows the holder's receipt and asks for a {@link LedgerNotice}, when it has needed no grant for a while. It writes nothing. */
    record CheckIn(ResourceKey resource, String token, String receipt) implements OfHolder {
        /**
         * The longest that a holder goes without a request. A generator's default lease is extended by then, so it
         * needs no check-in.
         */
        public static final long PERIOD_MS = 66_000;

        /** Within this time the operator has heard from every holder that can reach it, with room for one retry. */
        public static final long HEARD_WITHIN_MS = 75_000;
    }

    /**
     * Asks for a first or a further grant. One form serves both kinds, since a new sidecar knows only a name.
     *
     * @param workerId for a generator: the one to extend, if it is still the holder's
     * @param needed for a pool: IDs that callers are waiting for
     * @param wanted for a pool: IDs that would fill the buffer
     * @param periodKey for a dated pool: the period to grant from, or 0 for the present one
     */
    record Grant(
            ResourceKey resource,
            String token,
            OptionalInt workerId,
            long needed,
            long wanted,
            long periodKey,
            String receipt)
            implements OfHolder {
        public Grant(
                ResourceKey resource, String token, OptionalInt workerId, long needed, long wanted, String receipt) {
            this(resource, token, workerId, needed, wanted, 0, receipt);
        }

        /** Creates the request of a holder that has no receipt. */
        public Grant(ResourceKey resource, String token, OptionalInt workerId, long needed, long wanted) {
            this(resource, token, workerId, needed, wanted, "");
        }

        public Grant with(String next) {
            return new Grant(resource, token, workerId, needed, wanted, periodKey, next);
        }

        public Grant inPeriod(long key) {
            return new Grant(resource, token, workerId, needed, wanted, key, receipt);
        }
    }

    /**
     * Gives back the holder's workerId from the start of its first unused tick.
     *
     * @param workerId saves a search, if the holder knows it
     */
    record Release(ResourceKey resource, String token, OptionalInt workerId, long unusedFromMs) implements OfHolder {}

    /**
     * Takes or renews a pool's ordering lease, or else asks who holds it.
     *
     * @param grant is served only if {@code wantsRange} and this holder then has the lease, or if the pool has no global order
     * @param address where other replicas reach this one, as in {@link Peer}. It is empty only where there can be no other
     * @param expiredRenewalId a renewal that this replica has seen for {@link OrderingLeaseNotice#EXPIRY_MS}, or empty text
     */
    record OrderedGrant(Grant grant, boolean wantsRange, String address, String expiredRenewalId) implements OfHolder {
        @Override
        public ResourceKey resource() {
            return grant.resource();
        }

        @Override
        public String token() {
            return grant.token();
        }

        @Override
        public String receipt() {
            return grant.receipt();
        }
    }

    /** Gives a pool's ordering lease back. The holder has stopped issuing. */
    record OrderedRelease(ResourceKey resource, String token) implements OfHolder {}
}
