package dev.firn.cli.inspect;

import dev.firn.cli.common.OutputOption;
import dev.firn.cli.common.TimeArguments;
import dev.firn.cli.common.UserException;
import dev.firn.model.settings.GeneratorSettings;
import dev.firn.model.settings.Kind;
import dev.firn.model.settings.Layout;
import dev.firn.model.settings.Period;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "range",
        description = "Show the lowest and highest raw ID that a generator or a dated pool issues in a span of time.",
        footer = {
            "",
            "  firn range --from 2027-01-01T00:00Z --to 2027-01-02T00:00Z --preset Default",
            "  firn range --from 2027-01-01 --time-zone Asia/Shanghai -r orders -n shop"
        })
public final class RangeCommand implements Runnable {
    private static final long LAST_DATED_MS =
            Instant.parse("9999-12-31T00:00:00Z").toEpochMilli();

    record Bounds(String min, String max) {}

    @Option(
            names = "--from",
            required = true,
            paramLabel = "TIME",
            description = "The start, included: a date or a time.")
    private String from = "";

    @Option(
            names = "--to",
            paramLabel = "TIME",
            description = "The end, left out. Default: the day after a --from that is a date.")
    private @Nullable String to;

    @Option(
            names = "--time-zone",
            paramLabel = "ZONE",
            description = "For a date or a time that has none, as in Asia/Shanghai. Default: a dated pool's own.")
    private @Nullable String timeZone;

    @Mixin
    private final ResourceOptions resourceOptions = new ResourceOptions();

    @Mixin
    private final OutputOption output = new OutputOption();

    @Override
    public void run() {
        String end = to != null
                ? to
                : TimeArguments.parseDate(from)
                        .map(day -> day.plusDays(1).toString())
                        .orElseThrow(
                                () -> new UserException(
                                        "--to is missing: add it, or give --from a date, such as 2027-01-01, for that one day"));
        Bounds bounds = resourceOptions.withSelected(ResourceChoice::withTime, selected -> {
            Optional<Period> period = selected.settings().period();
            if (period.isEmpty() && selected.settings().kind() == Kind.SegmentPool) {
                throw new UserException(
                        "this pool's IDs hold no time: choose an IdGenerator or a dated pool with --resource");
            }
            Optional<ZoneId> zone = Optional.ofNullable(timeZone)
                    .map(name -> Period.parseTimeZone("--time-zone", name))
                    .or(() -> period.map(Period::timeZone));
            long fromMs = TimeArguments.parseMs("--from", from, zone);
            long toMs = TimeArguments.parseMs("--to", end, zone);
            return selected.settings() instanceof GeneratorSettings generator
                    ? bounds(generator.layout(), fromMs, toMs)
                    : bounds(period.orElseThrow(), fromMs, toMs);
        });
        output.print(bounds, () -> "id BETWEEN " + bounds.min + " AND " + bounds.max);
    }

    /** Returns the IDs of the ticks that start within the span, so that adjacent spans share no ID and miss none. */
    static Bounds bounds(Layout layout, long fromMs, long toMs) {
        long firstTick = layout.firstTickFrom(Math.max(layout.epochMs(), Math.min(fromMs, layout.endMs())));
        long endTick = layout.firstTickFrom(Math.max(layout.epochMs(), Math.min(toMs, layout.endMs())));
        if (firstTick >= endTick) {
            throw new UserException(
                    "no tick starts between --from and --to: give a span, in that order, between %s and %s"
                            .formatted(Instant.ofEpochMilli(layout.epochMs()), Instant.ofEpochMilli(layout.endMs())));
        }
        return new Bounds(Long.toString(layout.id(firstTick, 0, 0)), Long.toString(layout.lastIdOf(endTick - 1)));
    }

    /** Returns the IDs of every period that the span touches, since a dated ID shows no finer time. */
    private static Bounds bounds(Period period, long fromMs, long toMs) {
        long firstMs = Math.max(fromMs, 0);
        long lastMs = Math.min(toMs, LAST_DATED_MS) - 1;
        if (firstMs > lastMs) {
            throw new UserException(
                    "no time lies between --from and --to, which is left out: give a span, in that order, from 1970 to 9999");
        }
        return new Bounds(
                Long.toString(period.id(period.keyAt(firstMs), 1)),
                Long.toString(period.id(period.keyAt(lastMs), period.capacity())));
    }
}
