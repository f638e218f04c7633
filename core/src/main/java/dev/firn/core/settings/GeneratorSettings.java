package dev.firn.core.settings;

import java.util.List;

public record GeneratorSettings(
        Layout layout, WorkerRange workers, long leaseDurationMs, ClockSettings clock, List<String> allowedNamespaces)
        implements Settings {
    public static final long MAX_LEASE_DURATION_MS = Durations.HOUR_MS;
    public static final GeneratorSettings DEFAULT = new GeneratorSettings(
            Layout.DEFAULT,
            new WorkerRange(0, Layout.DEFAULT.maxWorkerId()),
            10 * Durations.MINUTE_MS,
            ClockSettings.DEFAULT,
            List.of());

    public GeneratorSettings {
        if (workers.max() > layout.maxWorkerId()) {
            throw new InvalidSpecException(
                    "spec.workers.max",
                    "is %d, but %d workerBits reach only %d: lower it or raise spec.layout.workerBits"
                            .formatted(workers.max(), layout.workerBits(), layout.maxWorkerId()));
        }
        InvalidSpecException.requireDuration(
                "spec.leaseDuration", leaseDurationMs, 10 * Durations.SECOND_MS, MAX_LEASE_DURATION_MS);
        allowedNamespaces = Settings.checkNamespaces(allowedNamespaces);
    }

    @Override
    public Kind kind() {
        return Kind.IdGenerator;
    }
}
