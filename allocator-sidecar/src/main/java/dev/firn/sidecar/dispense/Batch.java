package dev.firn.sidecar.dispense;

import dev.firn.core.issue.Draw;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The IDs of one reply, in rising order. They are kept as runs, so a large batch takes little memory. */
public final class Batch {
    public static final int MAX_IDS = 100_000;

    private final List<Draw.Run> runs = new ArrayList<>(1);
    private int size;

    Batch() {}

    public List<Draw.Run> runs() {
        return Collections.unmodifiableList(runs);
    }

    public int size() {
        return size;
    }

    void add(Draw.Run run) {
        size += run.count();
        if (!runs.isEmpty()) {
            Draw.Run last = runs.get(runs.size() - 1);
            if (run.stride() == last.stride() && run.first() - last.last() == run.stride()) {
                runs.set(runs.size() - 1, new Draw.Run(last.first(), last.count() + run.count(), run.stride()));
                return;
            }
        }
        runs.add(run);
    }
}
