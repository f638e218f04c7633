package dev.firn.cli.inspect;

import dev.firn.cli.common.OutputOption;
import dev.firn.cli.common.UserException;
import dev.firn.granter.store.Stored;
import dev.firn.granter.store.WorkerLease;
import dev.firn.model.encoding.IdCodec;
import dev.firn.model.encoding.PublicForm;
import dev.firn.model.settings.ClusterShare;
import dev.firn.model.settings.GeneratorSettings;
import dev.firn.model.settings.Layout;
import dev.firn.model.settings.Period;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "decode",
        description = "Show when and where an ID was issued.",
        footer = {
            "",
            "  firn decode 132036765849512735 -n shop",
            "  firn decode ORD-20270101-000123 -n shop",
            "  firn decode 1256557484213448722 --preset Leaf"
        })
public final class DecodeCommand implements Runnable {
    /** The command's result. The pod is known only while the workerId's Lease still names it. */
    record Decoded(
            @Nullable String resource,
            String id,
            @Nullable String period,
            @Nullable String timeZone,
            @Nullable Long number,
            @Nullable String time,
            @Nullable Integer cluster,
            @Nullable Integer worker,
            @Nullable Integer sequence,
            @Nullable Integer shard,
            @Nullable String pod) {}

    @Parameters(paramLabel = "ID", description = "As the sidecar served it.")
    private String text = "";

    @Option(names = "--raw", description = "The ID is a raw one, not in the resource's encoding.")
    private boolean raw;

    @Mixin
    private final ResourceOptions resourceOptions = new ResourceOptions();

    @Mixin
    private final OutputOption output = new OutputOption();

    @Override
    public void run() {
        Decoded decoded = resourceOptions.withSelected(
                candidates -> ResourceChoice.byId(candidates, text.strip(), raw),
                selected -> decode(
                        selected, raw ? PublicForm.PLAIN : selected.form().get(), text.strip()));
        output.print(decoded, () -> {
            List<List<String>> rows = new ArrayList<>();
            BiConsumer<String, @Nullable Object> add = (label, value) ->
                    Optional.ofNullable(value).ifPresent(it -> rows.add(List.of(label, it.toString())));
            add.accept("Resource:", decoded.resource);
            add.accept("Raw ID:", decoded.id);
            add.accept("Period:", decoded.period);
            add.accept("Time zone:", decoded.timeZone);
            add.accept("Number:", decoded.number);
            add.accept("Time:", decoded.time);
            add.accept("Cluster:", decoded.cluster);
            add.accept("Worker:", decoded.worker);
            add.accept("Sequence:", decoded.sequence);
            add.accept("Shard:", decoded.shard);
            add.accept("Pod:", decoded.pod);
            return OutputOption.table(rows);
        });
    }

    static Decoded decode(ResourceOptions.Selected selected, PublicForm form, String text) {
        long id = new IdCodec(form).decode(text).orElse(0);
        if (!selected.settings().isId(id)) {
            throw new UserException(
                    "ID is \"%s\", but these IDs are %s, up to %d: check which resource it came from, or add --raw"
                            .formatted(
                                    text,
                                    form.text().describe(),
                                    selected.settings().maxId()));
        }
        if (selected.settings().period().isPresent()) {
            Period period = selected.settings().period().get();
            return new Decoded(
                    selected.inferredName(),
                    Long.toString(id),
                    nameOf(period, period.keyOf(id)),
                    period.timeZone().getId(),
                    period.numberOf(id),
                    null,
                    null,
                    null,
                    null,
                    null,
                    null);
        }
        if (!(selected.settings() instanceof GeneratorSettings generator)) {
            return new Decoded(
                    selected.inferredName(),
                    Long.toString(id),
                    null,
                    null,
                    null,
                    null,
                    (int) (id % selected.clusterCount()),
                    null,
                    null,
                    null,
                    null);
        }
        Layout.Parts parts = generator.layout().decode(id).orElseThrow();
        long timeMs = parts.time().toEpochMilli();
        Integer cluster = IntStream.range(0, selected.clusterCount())
                .filter(index -> new ClusterShare(index, selected.clusterCount(), false)
                        .of(generator.workers())
                        .contains(parts.workerId()))
                .boxed()
                .findFirst()
                .orElse(null);
        String pod = selected.leases().get().stream()
                .filter(lease -> !WorkerLease.isBlank(lease))
                .map(Stored::value)
                .filter(lease -> lease.workerId() == parts.workerId()
                        && lease.window().floorMs() <= timeMs
                        && timeMs < lease.window().ceilingMs())
                .flatMap(lease -> lease.holder().stream())
                .map(holder -> holder.pod().namespace() + "/" + holder.pod().name())
                .findFirst()
                .orElse(null);
        return new Decoded(
                selected.inferredName(),
                Long.toString(id),
                null,
                null,
                null,
                parts.time().toString(),
                cluster,
                parts.workerId(),
                parts.sequence(),
                parts.shard().isPresent() ? parts.shard().getAsInt() : null,
                pod);
    }

    private static String nameOf(Period period, long key) {
        LocalDate day = period.firstDay(key);
        return switch (period.unit()) {
            case Day -> day.toString();
            case Month -> YearMonth.from(day).toString();
            case Year -> Integer.toString(day.getYear());
        };
    }
}
