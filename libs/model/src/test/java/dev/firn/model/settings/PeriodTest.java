package dev.firn.model.settings;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PeriodTest {
    @ParameterizedTest
    @CsvSource({
        "Day,Asia/Shanghai,2026-12-31T16:00:00Z,20270101000123,24",
        "Day,America/New_York,2027-03-14T05:00:00Z,20270314000123,23",
        "Day,America/New_York,2027-11-07T04:00:00Z,20271107000123,25",
        "Day,America/Havana,2027-03-14T05:00:00Z,20270314000123,23",
        "Month,UTC,2028-02-01T00:00:00Z,202802000123,696",
        "Year,Europe/Berlin,2026-12-31T23:00:00Z,2027000123,8760"
    })
    void aPeriodBeginsAtLocalMidnight(Period.Unit unit, ZoneId zone, Instant start, long id, long hours) {
        Period period = new Period(unit, zone, 6);
        long key = period.keyAt(start.toEpochMilli());

        assertThat(period.id(key, 123)).isEqualTo(id);
        assertThat(period.next(period.keyAt(start.toEpochMilli() - 1))).isEqualTo(key);
        assertThat(period.endMs(key) - period.startMs(key)).isEqualTo(hours * Durations.HOUR_MS);
    }

    @Test
    void aKeyNeverFallsInAnyZoneEvenWhereClocksGoBackAcrossMidnight() {
        for (String name : ZoneId.getAvailableZoneIds()) {
            Period period = new Period(Period.Unit.Day, ZoneId.of(name), 6);
            Instant after = Instant.parse("2009-01-01T00:00:00Z");
            for (int changes = 0;
                    changes < 6 && period.timeZone().getRules().nextTransition(after) != null;
                    changes++) {
                after = period.timeZone().getRules().nextTransition(after).getInstant();
                long changeMs = after.toEpochMilli();
                assertThat(LongStream.rangeClosed(-8, 8)
                                .map(step -> period.keyAt(changeMs + step * 15 * Durations.MINUTE_MS - 1))
                                .toArray())
                        .as(name)
                        .isSorted();
            }
        }
    }

    @Test
    void everyIdSplitsIntoItsPeriodAndNumber() {
        Random random = new Random(1);
        for (int round = 0; round < 5_000; round++) {
            Period.Unit unit = List.of(Period.Unit.values()).get(random.nextInt(3));
            Period period = new Period(unit, ZoneId.of("Pacific/Auckland"), 1 + random.nextInt(18 - unit.keyDigits()));
            long timeMs = random.nextLong(1_000_000_000_000L, 100_000_000_000_000L);
            long number = 1 + random.nextLong(period.capacity());
            long id = period.id(period.keyAt(timeMs), number);

            assertThat(period.isId(id) && id <= period.maxId()).isTrue();
            assertThat(period.numberOf(id)).isEqualTo(number);
            assertThat(timeMs).isBetween(period.startMs(period.keyOf(id)), period.endMs(period.keyOf(id)) - 1);
        }
    }
}
