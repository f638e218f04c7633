package dev.firn.simulation;

import dev.firn.model.protocol.Range;
import dev.firn.model.protocol.RangeGrant;
import dev.firn.model.protocol.Reply;
import dev.firn.model.protocol.Request;
import dev.firn.model.protocol.Window;
import dev.firn.model.protocol.WorkerGrant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** Every grant that a replica has sent. Two that overlap are a duplicate in waiting, whether or not pods draw it. */
final class GrantOverlapChecker {
    /** An extension replaces the grant that it extends. */
    private record Tenure(String token, int workerId, long floorMs) {}

    private final NavigableMap<Long, Range> rangesByFirst = new TreeMap<>();
    private final Map<Tenure, WorkerGrant> windows = new LinkedHashMap<>();
    private final Map<String, Long> unusedFromMsByToken = new HashMap<>();
    private Optional<String> firstOverlap = Optional.empty();

    void sent(Reply reply) {
        if (reply instanceof Reply.Ordered ordered) {
            sent(ordered.outcome());
        } else if (reply instanceof Reply.Dated dated) {
            sent(dated.outcome());
        } else if (reply instanceof RangeGrant grant) {
            reserved(grant.range());
        } else if (reply instanceof WorkerGrant grant) {
            Window window = grant.window();
            windows.values().stream()
                    .filter(other -> overlap(other, grant))
                    .forEach(other -> note(other.window(), window));
            windows.merge(
                    new Tenure(grant.token(), window.workerId(), window.floorMs()),
                    grant,
                    (was, is) -> was.window().ceilingMs() > is.window().ceilingMs() ? was : is);
        }
    }

    void reserved(Range range) {
        Map.Entry<Long, Range> below = rangesByFirst.floorEntry(range.last());
        if (below != null && below.getValue().last() >= range.first()) {
            note(below.getValue(), range);
        }
        rangesByFirst.put(range.first(), range);
    }

    void released(Request.Release release) {
        unusedFromMsByToken.put(release.token(), release.unusedFromMs());
    }

    /** Asked only after the faults, so that a run which goes on to repeat an ID reports that instead. */
    void requireDisjoint() {
        firstOverlap.ifPresent(overlap -> {
            throw new AssertionError(overlap);
        });
    }

    private boolean overlap(WorkerGrant one, WorkerGrant other) {
        if (one.window().workerId() != other.window().workerId() || one.token().equals(other.token())) {
            return false;
        }
        long floorMs = Math.max(one.window().floorMs(), other.window().floorMs());
        long ceilingMs = Math.min(keptUntilMs(one), keptUntilMs(other));
        return !new Window(one.window().workerId(), floorMs, ceilingMs).isEmpty(one.layout());
    }

    private long keptUntilMs(WorkerGrant grant) {
        return Math.min(grant.window().ceilingMs(), unusedFromMsByToken.getOrDefault(grant.token(), Long.MAX_VALUE));
    }

    private void note(Object earlier, Object later) {
        firstOverlap = firstOverlap.or(() -> Optional.of("Overlap: %s was granted after %s".formatted(later, earlier)));
    }
}
