package dev.firn.model.settings;

import java.time.Instant;

/** Well-known layouts. All but the first two are those of other systems, bit for bit. */
public enum Preset {
    Default("2026-01-01T00:00:00Z", 1, 41, 10, 12, Layout.Order.WorkerSequence),
    JsSafe("2026-01-01T00:00:00Z", 1, 41, 6, 6, Layout.Order.WorkerSequence),
    Twitter("2010-11-04T01:42:54.657Z", 1, 41, 10, 12, Layout.Order.WorkerSequence),
    Leaf("2010-11-04T01:42:54.657Z", 1, 41, 10, 12, Layout.Order.WorkerSequence),
    MyBatisPlus("2010-11-04T01:42:54.657Z", 1, 41, 10, 12, Layout.Order.WorkerSequence),
    Sonyflake("2014-09-01T00:00:00Z", 10, 39, 16, 8, Layout.Order.SequenceWorker),
    ShardingSphere("2016-11-01T00:00:00Z", 1, 41, 10, 12, Layout.Order.WorkerSequence),
    CosId("2019-12-24T16:00:00Z", 1, 41, 10, 12, Layout.Order.WorkerSequence),
    /** This layout ran out in 2024, so with its own epoch it serves only to decode. */
    UidGenerator("2016-05-19T16:00:00Z", 1_000, 28, 22, 13, Layout.Order.WorkerSequence);

    @SuppressWarnings("ImmutableEnumChecker") // A record of numbers.
    private final Layout layout;

    Preset(String epoch, long tickMs, int timestampBits, int workerBits, int sequenceBits, Layout.Order order) {
        this.layout =
                new Layout(Instant.parse(epoch).toEpochMilli(), tickMs, timestampBits, workerBits, sequenceBits, order);
    }

    public Layout layout() {
        return layout;
    }
}
