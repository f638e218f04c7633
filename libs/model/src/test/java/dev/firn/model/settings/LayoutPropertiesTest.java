package dev.firn.model.settings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.model.protocol.Window;
import dev.firn.model.testing.FakeClock;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalInt;
import java.util.TimeZone;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.LongRange;

class LayoutPropertiesTest {
    private static final String SEED = "1";

    record Fields(long tick, int workerId, int sequence) {}

    /** Two IDs of one layout. */
    record Sample(Layout layout, Fields a, Fields b) {
        long id(Fields fields) {
            return layout.id(fields.tick, fields.workerId, fields.sequence);
        }
    }

    @Property(seed = SEED)
    void anIdIsPositiveAndDecodesToItsFields(@ForAll("samples") Sample sample) {
        Fields a = sample.a;
        Instant time = Instant.ofEpochMilli(sample.layout.epochMs() + a.tick * sample.layout.tickMs());
        assertThat(sample.id(a)).isPositive();
        assertThat(sample.layout.decode(sample.id(a)))
                .contains(new Layout.Parts(
                        time,
                        a.workerId,
                        a.sequence,
                        sample.layout.hasShards() ? OptionalInt.of(0) : OptionalInt.empty()));
    }

    @Property(seed = SEED)
    void anIdInAShardHasItsRemainderAndKeepsItsOtherFields(
            @ForAll("samples") Sample sample, @ForAll @LongRange(min = 0) long shard) {
        Layout layout = sample.layout;
        long shards = 1L << layout.shardBits();
        long id = layout.inShard(sample.id(sample.a), shard);
        Layout.Parts parts = layout.decode(id).orElseThrow();

        assertThat(id % shards)
                .isEqualTo(shard % shards)
                .isEqualTo(parts.shard().orElse(0));
        assertThat(new Fields(layout.tickAt(parts.time().toEpochMilli()), parts.workerId(), parts.sequence()))
                .isEqualTo(sample.a);
        assertThat(id).isBetween(layout.id(sample.a.tick, 0, 0), layout.lastIdOf(sample.a.tick));
        assertThat(layout.stride() % shards).isZero();
    }

    @Property(seed = SEED)
    void shardsNeverJoinOrReorderTwoIds(
            @ForAll("samples") Sample sample,
            @ForAll @LongRange(min = 0) long one,
            @ForAll @LongRange(min = 0) long other) {
        long id = sample.id(sample.a);
        assertThat(sample.layout.inShard(id, one) - id).isBetween(0L, (1L << sample.layout.shardBits()) - 1);
        if (id < sample.id(sample.b)) {
            assertThat(sample.layout.inShard(id, one)).isLessThan(sample.layout.inShard(sample.id(sample.b), other));
        }
    }

    @Property(seed = SEED)
    void idsAreOrderedByTickAndThenByTheLayoutsOrder(@ForAll("samples") Sample sample) {
        Comparator<Fields> byTick = Comparator.comparingLong(Fields::tick);
        Comparator<Fields> order = sample.layout.order() == Layout.Order.WorkerSequence
                ? byTick.thenComparingInt(Fields::workerId).thenComparingInt(Fields::sequence)
                : byTick.thenComparingInt(Fields::sequence).thenComparingInt(Fields::workerId);
        Fields sameTick = new Fields(sample.a.tick, sample.b.workerId, sample.b.sequence);
        for (Fields other : List.of(sample.b, sameTick)) {
            assertThat(Long.signum(Long.compare(sample.id(sample.a), sample.id(other))))
                    .isEqualTo(Integer.signum(order.compare(sample.a, other)));
        }
    }

    @Property(seed = SEED)
    void sequencesAreOneStrideApart(@ForAll("samples") Sample sample) {
        Fields a = sample.a;
        assertThat(sample.id(a))
                .isEqualTo(sample.id(new Fields(a.tick, a.workerId, 0)) + a.sequence * sample.layout.stride());
    }

    @Property(seed = SEED)
    void windowsThatMeetShareNoTickAndLeaveNoneOut(@ForAll("samples") Sample sample, @ForAll short offsetMs) {
        Layout layout = sample.layout;
        long meetMs = layout.startMs(sample.a.tick) + offsetMs;
        long tick = new Window(0, meetMs, layout.endMs()).firstTick(layout);
        assertThat(new Window(0, 0, meetMs).endTick(layout)).isEqualTo(tick);
        assertThat(layout.startMs(tick)).isBetween(meetMs, meetMs + layout.tickMs() - 1);
    }

    @Property(seed = SEED)
    void nothingBeyondTheLastTickDecodes(@ForAll("layouts") Layout layout) {
        long last = layout.lastIdOf(layout.tickAt(layout.endMs()) - 1);
        assertThat(layout.decode(last)).isPresent();
        assertThat(layout.decode(last + 1)).isEmpty();
        assertThat(layout.decode(0)).isEmpty();
    }

    @Example
    void aKnownIdMeansTheSameInEveryTimeZone() {
        TimeZone original = TimeZone.getDefault();
        try {
            for (String zone : List.of("UTC", "Asia/Shanghai", "America/New_York")) {
                TimeZone.setDefault(TimeZone.getTimeZone(zone));
                assertThat(Layout.DEFAULT.decode((1_000L << 22) | (5 << 12) | 7))
                        .contains(new Layout.Parts(Instant.parse("2026-01-01T00:00:01Z"), 5, 7));
            }
        } finally {
            TimeZone.setDefault(original);
        }
    }

    @Provide
    Arbitrary<Layout> layouts() {
        return Combinators.combine(
                        Arbitraries.longs().between(0, FakeClock.START_MS),
                        Arbitraries.longs().between(1, 1_000),
                        Arbitraries.integers().between(1, 62),
                        Arbitraries.integers().between(0, 30),
                        Arbitraries.integers().between(1, 30),
                        Arbitraries.oneOf(
                                Arbitraries.just(0), Arbitraries.integers().between(1, Layout.MAX_SHARD_BITS)),
                        Arbitraries.of(Layout.Order.class))
                .as((epochMs, tickMs, timestampBits, workerBits, sequenceBits, wantedShardBits, order) -> {
                    int shardBits = Math.min(wantedShardBits, 62 - workerBits - sequenceBits);
                    return new Layout(
                            epochMs,
                            tickMs,
                            Math.min(timestampBits, 63 - workerBits - sequenceBits - shardBits),
                            workerBits,
                            sequenceBits,
                            shardBits,
                            order);
                });
    }

    @Provide
    Arbitrary<Sample> samples() {
        return layouts().flatMap(layout -> {
            Arbitrary<Fields> fields = Combinators.combine(
                            Arbitraries.longs().between(1, layout.tickAt(layout.endMs()) - 1),
                            Arbitraries.integers().between(0, layout.maxWorkerId()),
                            Arbitraries.integers().between(0, layout.idsPerTick() - 1))
                    .as(Fields::new);
            return Combinators.combine(fields, fields).as((a, b) -> new Sample(layout, a, b));
        });
    }
}
