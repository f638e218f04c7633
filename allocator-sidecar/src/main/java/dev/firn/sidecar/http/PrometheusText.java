package dev.firn.sidecar.http;

import dev.firn.issuer.metrics.MetricWriter;
import dev.firn.issuer.queue.DurationHistogram;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * Builds one scrape in Prometheus's text format. The sidecar has every value at hand when it is scraped, so a metrics
 * library's registry would only cost each pod memory.
 */
final class PrometheusText implements MetricWriter {
    static final String CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";

    /** The text of each metric, since all its samples must stand together. */
    private final Map<String, StringBuilder> families;

    private final List<String> labels;
    private final BiFunction<String, Object, Object> shownValue;

    PrometheusText() {
        this(new LinkedHashMap<>(), List.of(), (label, value) -> value);
    }

    private PrometheusText(
            Map<String, StringBuilder> families, List<String> labels, BiFunction<String, Object, Object> shownValue) {
        this.shownValue = shownValue;
        this.families = families;
        this.labels = labels;
    }

    /** Starts a scrape that shows each value of this label as a number, in order of appearance. */
    static PrometheusText numbering(String hiddenLabel) {
        Map<Object, Integer> numbers = new HashMap<>();
        return new PrometheusText(
                new LinkedHashMap<>(),
                List.of(),
                (label, value) -> label.equals(hiddenLabel)
                        ? numbers.computeIfAbsent(value, first -> numbers.size() + 1)
                        : value);
    }

    @Override
    public PrometheusText with(String label, Object value) {
        String escaped = shownValue
                .apply(label, value)
                .toString()
                .replace("\\", "\\\\")
                .replace("\"", "\\\"")
                .replace("\n", "\\n");
        return new PrometheusText(
                families,
                Stream.concat(labels.stream(), Stream.of(label + "=\"" + escaped + "\""))
                        .toList(),
                shownValue);
    }

    @Override
    public void gauge(String name, String help, Number value) {
        sample(family("gauge", name, help), name, value);
    }

    @Override
    public void counter(String name, String help, Number value) {
        sample(family("counter", name, help), name, value);
    }

    @Override
    public void histogram(String name, String help, DurationHistogram histogram) {
        StringBuilder family = family("histogram", name, help);
        histogram.forEachBucket((bound, count) -> with("le", bound).sample(family, name + "_bucket", count));
        sample(family, name + "_sum", histogram.sumSeconds());
        sample(family, name + "_count", histogram.count());
    }

    String text() {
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
