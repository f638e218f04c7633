package dev.firn.model.protocol;

import dev.firn.model.encoding.PublicForm;
import dev.firn.model.settings.ClockSettings;
import dev.firn.model.settings.Layout;

/** One indivisible value: a sidecar never combines the floor of one grant with the ceiling of another. */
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
