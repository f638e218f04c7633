package dev.firn.sidecar.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.model.settings.Layout;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Checks on many IDs at once. */
public final class Ids {
    private Ids() {}

    public static void assertRising(long... ids) {
        assertThat(ids).isNotEmpty();
        assertThat(IntStream.range(1, ids.length)
                        .filter(i -> ids[i] <= ids[i - 1])
                        .mapToObj(i -> ids[i - 1] + " then " + ids[i])
                        .findFirst())
                .isEmpty();
    }

    /** Each caller's IDs rise, and no ID came twice. */
    public static void assertRisingAndUnique(List<long[]> byCaller) {
        byCaller.forEach(Ids::assertRising);
        assertRising(byCaller.stream().flatMapToLong(LongStream::of).sorted().toArray());
    }

    public static Instant timeOf(long snowflake) {
        return Layout.DEFAULT.decode(snowflake).orElseThrow().time();
    }
}
