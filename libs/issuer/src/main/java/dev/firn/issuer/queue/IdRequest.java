package dev.firn.issuer.queue;

/** A caller's request for IDs. */
record IdRequest(Caller caller, int count, Fill fill, long arrivedAtMonotonicNs) {
    /** What the caller accepts. */
    enum Fill {
        /** All the IDs, or none. */
        WHOLE,
        /** Fewer IDs too, if a pool is at its rate limit or would refuse the rest. */
        PART_IF_SCARCE,
        /** A single run, however short. */
        ONE_RUN,
        /** As {@link #WHOLE}, for another replica. It is never forwarded again, so that no request goes round in a circle. */
        FOR_PEER,
        /** No IDs. The caller only waits until one could be drawn. */
        NONE
    }

    /** The fewest IDs that answer this request. */
    int neededIds(boolean idsAreScarce) {
        return fill == Fill.ONE_RUN || (fill == Fill.PART_IF_SCARCE && idsAreScarce) ? 1 : count;
    }
}
