package dev.firn.model.settings;

/** The workerIds that a generator may lease, both ends included. */
public record WorkerRange(int min, int max) {
    public WorkerRange {
        InvalidSpecException.requireWithin("spec.workers.max", max, 0, Integer.MAX_VALUE - 1);
        InvalidSpecException.requireWithin("spec.workers.min", min, 0, max);
    }

    public boolean contains(int workerId) {
        return workerId >= min && workerId <= max;
    }

    public int size() {
        return max - min + 1;
    }
}
