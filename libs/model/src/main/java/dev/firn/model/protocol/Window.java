package dev.firn.model.protocol;

import dev.firn.model.settings.Layout;

/** A workerId for the ticks that start in {@code [floorMs, ceilingMs)}. No two holders' windows overlap. */
public record Window(int workerId, long floorMs, long ceilingMs) {
    public long firstTick(Layout layout) {
        return layout.firstTickFrom(floorMs);
    }

    /** The first tick beyond the window. */
    public long endTick(Layout layout) {
        return layout.firstTickFrom(ceilingMs);
    }

    public boolean isEmpty(Layout layout) {
        return firstTick(layout) >= endTick(layout);
    }
}
