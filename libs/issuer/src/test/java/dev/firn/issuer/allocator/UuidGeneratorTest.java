package dev.firn.issuer.allocator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.model.encoding.Format;
import dev.firn.model.testing.FakeClock;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class UuidGeneratorTest {
    private final FakeClock clock = new FakeClock();

    @Test
    void aUuidHasTheVersionTheVariantAndTheTime() {
        UUID uuid = UUID.fromString(new UuidGenerator(clock, new Random(1)).nextUuid());
        assertThat(List.of(uuid.version(), uuid.variant())).containsExactly(7, 2);
        assertThat(uuid.getMostSignificantBits() >>> 16).isEqualTo(FakeClock.START_MS);
    }

    @Test
    void aUlidIsTheTimeAndEightyRandomBitsInCrockfordsBase32() {
        String ulid = new UuidGenerator(clock, () -> 0x8000_0000_0000_0001L).nextUlid();
        assertThat(Format.Base32.read("000" + ulid.substring(0, 10))).hasValue(FakeClock.START_MS);
        assertThat(ulid.substring(10)).isEqualTo("000R000000000001");
    }

    @Test
    void bothRiseThroughStepsOfTheClock() {
        Random random = new Random(1);
        UuidGenerator uuids = new UuidGenerator(clock, random);
        for (Supplier<String> next : List.<Supplier<String>>of(uuids::nextUuid, uuids::nextUlid)) {
            assertThat(IntStream.range(0, 20_000)
                            .mapToObj(i -> {
                                clock.step(random.nextInt(50) == 0 ? random.nextInt(-5, 7) : 0);
                                return next.get();
                            })
                            .toList())
                    .isSorted()
                    .doesNotHaveDuplicates();
        }
    }

    @Test
    void aFullMillisecondBorrowsTheNext() {
        UuidGenerator uuids = new UuidGenerator(clock, () -> -1);
        assertThat(List.of(uuids.nextUlid(), uuids.nextUlid())).isSorted().doesNotHaveDuplicates();
        uuids.nextUuid();
        assertThat(UUID.fromString(uuids.nextUuid()).getMostSignificantBits() >>> 16)
                .isEqualTo(FakeClock.START_MS + 1);
    }
}
