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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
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
    /** One line of the result, and one field of its JSON. */
    private record Field(String jsonName, String label, Object value) {}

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
        List<Field> fields = resourceOptions.withSelected(
                candidates -> ResourceChoice.byId(candidates, text.strip(), raw),
                selected -> decode(
                        selected, raw ? PublicForm.PLAIN : selected.form().get(), text.strip()));
        Map<String, Object> json = new LinkedHashMap<>();
        fields.forEach(field -> json.put(field.jsonName, field.value));
        output.print(
                json,
                () -> OutputOption.table(fields.stream()
                        .map(field -> List.of(field.label + ":", field.value.toString()))
                        .toList()));
    }

    private static List<Field> decode(ResourceOptions.Selected selected, PublicForm form, String text) {
        long id = new IdCodec(form).decode(text).orElse(0);
        if (!selected.settings().isId(id)) {
            throw new UserException(
                    "ID is \"%s\", but these IDs are %s, up to %d: check which resource it came from, or add --raw"
                            .formatted(
                                    text,
                                    form.text().describe(),
                                    selected.settings().maxId()));
        }
        List<Field> fields = new ArrayList<>();
        Optional.ofNullable(selected.inferredName())
                .ifPresent(name -> fields.add(new Field("resource", "Resource", name)));
        fields.add(new Field("id", "Raw ID", Long.toString(id)));
        if (selected.settings() instanceof GeneratorSettings generator) {
            fields.addAll(ofGenerator(selected, generator, id));
        } else {
            fields.addAll(selected.settings()
                    .period()
                    .map(period -> ofDatedPool(period, id))
                    .orElse(List.of(new Field("cluster", "Cluster", id % selected.clusterCount()))));
        }
        return fields;
    }

    /** The pod is known only while the workerId's Lease still names it. */
    private static List<Field> ofGenerator(ResourceOptions.Selected selected, GeneratorSettings generator, long id) {
        Layout.Parts parts = generator.layout().decode(id).orElseThrow();
        long timeMs = parts.time().toEpochMilli();
        List<Field> fields =
                new ArrayList<>(List.of(new Field("time", "Time", parts.time().toString())));
        IntStream.range(0, selected.clusterCount())
                .filter(index -> new ClusterShare(index, selected.clusterCount(), false)
                        .of(generator.workers())
                        .contains(parts.workerId()))
                .findFirst()
                .ifPresent(cluster -> fields.add(new Field("cluster", "Cluster", cluster)));
        fields.add(new Field("worker", "Worker", parts.workerId()));
        fields.add(new Field("sequence", "Sequence", parts.sequence()));
        parts.shard().ifPresent(shard -> fields.add(new Field("shard", "Shard", shard)));
        selected.leases().get().stream()
                .filter(lease -> !WorkerLease.isBlank(lease))
                .map(Stored::value)
                .filter(lease -> lease.workerId() == parts.workerId()
                        && lease.window().floorMs() <= timeMs
                        && timeMs < lease.window().ceilingMs())
                .flatMap(lease -> lease.holder().stream())
                .map(holder -> holder.pod().namespace() + "/" + holder.pod().name())
                .findFirst()
                .ifPresent(pod -> fields.add(new Field("pod", "Pod", pod)));
        return fields;
    }

    private static List<Field> ofDatedPool(Period period, long id) {
        return List.of(
                new Field("period", "Period", nameOf(period, period.keyOf(id))),
                new Field("timeZone", "Time zone", period.timeZone().getId()),
                new Field("number", "Number", period.numberOf(id)));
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
