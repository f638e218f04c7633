package dev.firn.model.protocol;

import dev.firn.model.encoding.PublicForm;
import dev.firn.model.settings.ClockSettings;
import dev.firn.model.settings.Layout;

/**
 * Grants a window of a generator: a workerId for a span of time. A holder uses it whole, and never combines the floor
 * of one grant with the ceiling of another.
 *
 * @param token of the holder that asked
 * @param operatorNowMs the operator's time, against which the holder checks its node's clock
 */
public record WorkerGrant(
        String ledgerUid,
        String token,
        Window window,
        Layout layout,
        ClockSettings clock,
        long leaseDurationMs,
        long operatorNowMs,
        PublicForm form,
        LedgerNotice notice)
        implements Reply {
    public WorkerGrant(
            String ledgerUid,
            String token,
            Window window,
            Layout layout,
            ClockSettings clock,
            long leaseDurationMs,
            long operatorNowMs,
            PublicForm form) {
        this(ledgerUid, token, window, layout, clock, leaseDurationMs, operatorNowMs, form, LedgerNotice.NONE);
    }

    public WorkerGrant {
        if (window.workerId() < 0
                || window.workerId() > layout.maxWorkerId()
                || window.floorMs() < 0
                || window.floorMs() > window.ceilingMs()
                || window.ceilingMs() > layout.endMs()) {
            throw new IllegalArgumentException(window + " does not fit " + layout);
        }
    }
}
