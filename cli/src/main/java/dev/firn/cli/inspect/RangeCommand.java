package dev.firn.cli.inspect;

import dev.firn.cli.common.OutputOption;
import dev.firn.cli.common.TimeArguments;
import dev.firn.cli.common.UserException;
import dev.firn.model.settings.GeneratorSettings;
import dev.firn.model.settings.Layout;
import java.time.Instant;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "range",
        description = "Show the lowest and highest raw ID that a generator stamps with a time in a span.",
        footer = {"", "  firn range --from 2027-01-01T00:00Z --to 2027-01-02T00:00Z --preset Default"})
public final class RangeCommand implements Runnable {
    record Bounds(String min, String max) {}

    @Option(names = "--from", required = true, paramLabel = "TIME", description = "The start, included.")
    private String from = "";

    @Option(names = "--to", required = true, paramLabel = "TIME", description = "The end, left out.")
    private String to = "";

    @Mixin
    private final ResourceOptions resourceOptions = new ResourceOptions();

    @Mixin
    private final OutputOption output = new OutputOption();

    @Override
    public void run() {
        long fromMs = TimeArguments.parseMs("--from", from);
        long toMs = TimeArguments.parseMs("--to", to);
        Bounds bounds = resourceOptions.withSelected(selected -> {
            if (!(selected.settings() instanceof GeneratorSettings generator)) {
                throw new UserException("a pool's IDs hold no time: choose an IdGenerator with --resource");
            }
            return bounds(generator.layout(), fromMs, toMs);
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
        return new Bounds(
                Long.toString(layout.id(firstTick, 0, 0)),
                Long.toString(layout.id(endTick - 1, layout.maxWorkerId(), layout.idsPerTick() - 1)));
    }
}
