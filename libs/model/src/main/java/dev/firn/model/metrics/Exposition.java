package dev.firn.model.metrics;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One scrape. Every value is at hand when it is asked for, so a registry would only cost a sidecar memory. */
public final class Exposition {
    public static final String CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";

    /** A family's samples must be written together. */
    private final Map<String, StringBuilder> families;

    private final List<String> labels;

    public Exposition() {
        this(new LinkedHashMap<>(), List.of());
    }

    private Exposition(Map<String, StringBuilder> families, List<String> labels) {
        this.families = families;
        this.labels = labels;
    }

    /** Writes to the same scrape, with one more label. */
    public Exposition with(String label, Object value) {
        String escaped =
                value.toString().replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n");
        return new Exposition(
                families,
                Stream.concat(labels.stream(), Stream.of(label + "=\"" + escaped + "\""))
                        .toList());
    }

    public void gauge(String name, String help, Number value) {
        sample(family("gauge", name, help), name, value);
    }

    public void flag(String name, String help, boolean value) {
        gauge(name, help, value ? 1 : 0);
    }

    public void counter(String name, String help, Number value) {
        sample(family("counter", name, help), name, value);
    }

    public void histogram(String name, String help, Histogram histogram) {
        StringBuilder family = family("histogram", name, help);
        histogram.forEachBucket((bound, count) -> with("le", bound).sample(family, name + "_bucket", count));
        sample(family, name + "_sum", histogram.sumSeconds());
        sample(family, name + "_count", histogram.count());
    }

    public String text() {
        return String.join("", families.values());
    }

    private StringBuilder family(String type, String name, String help) {
        return families.computeIfAbsent(
                name,
                first -> new StringBuilder("# HELP " + name + " " + help + "\n# TYPE " + name + " " + type + "\n"));
    }

    private void sample(StringBuilder family, String name, Number value) {
        family.append(name)
                .append(labels.isEmpty() ? "" : "{" + String.join(",", labels) + "}")
                .append(' ')
                .append(value)
                .append('\n');
    }
}
