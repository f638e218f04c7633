package dev.firn.model.settings;

/**
 * This cluster's part of every resource, where several clusters apply the same manifests.
 *
 * @param wasAlone whether resources that began with a count of 1 may narrow to this share
 */
public record ClusterShare(int index, int count, boolean wasAlone) {
    public static final int MAX_COUNT = 1_024;
    public static final ClusterShare WHOLE = new ClusterShare(0, 1, false);

    public ClusterShare {
        InvalidSpecException.requireWithin("cluster.count", count, 1, MAX_COUNT);
        InvalidSpecException.requireWithin("cluster.index", index, 0, count - 1);
    }

    /** This cluster's equal part of the workerIds. Any that are left over stay unused. */
    public WorkerRange of(WorkerRange workers) {
        int size = workers.size() / count;
        if (size == 0) {
            throw new InvalidSpecException(
                    "spec.workers",
                    "has %d workerIds, too few to share between %d clusters: widen it, or raise spec.layout.workerBits"
                            .formatted(workers.size(), count));
        }
        int min = workers.min() + index * size;
        return new WorkerRange(min, min + size - 1);
    }

    /** How many of this cluster's IDs are above {@code counter} and at most {@code last}. */
    public long idsBetween(long counter, long last) {
        return Math.max(0, Math.floorDiv(last - index, count) - Math.floorDiv(counter - index, count));
    }

    /** This cluster's first ID above {@code counter}, which must exist. */
    public long firstAbove(long counter) {
        return counter + 1 + Math.floorMod(index - counter - 1, count);
    }
}
