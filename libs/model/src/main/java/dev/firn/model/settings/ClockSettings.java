package dev.firn.model.settings;

/** How a sidecar treats its node's clock. None of these affects uniqueness. */
public record ClockSettings(
        OnRollback onRollback, long maxWaitMs, long maxLeadMs, long maxSkewMs, boolean requireSync) {
    public static final ClockSettings DEFAULT = new ClockSettings(OnRollback.Continue, 100, 1_000, 5_000, false);

    public enum OnRollback {
        Continue,
        Wait,
        Reject
    }

    public ClockSettings {
        InvalidSpecException.requireDuration("spec.clock.maxWait", maxWaitMs, 0, Durations.SECOND_MS);
        InvalidSpecException.requireDuration("spec.clock.maxLead", maxLeadMs, 0, Durations.MINUTE_MS);
        InvalidSpecException.requireDuration("spec.clock.maxSkew", maxSkewMs, 100, Durations.MINUTE_MS);
    }
}
