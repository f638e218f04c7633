package dev.firn.sidecar.http;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;

/** Prometheus's text format. Every value is at hand when it is scraped, so a registry would only cost memory. */
final class Exposition {
    static final String CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";

    /** A family's samples must be written together. */
    private final Map<String, StringBuilder> families = new LinkedHashMap<>();

    void gauge(String name, String help, Number value, String... labelsAndValues) {
        sample("gauge", name, help, value, labelsAndValues);
    }

    void counter(String name, String help, long value, String... labelsAndValues) {
        sample("counter", name, help, value, labelsAndValues);
    }

    String text() {
        return String.join("", families.values());
    }

    private void sample(String type, String name, String help, Number value, String[] labelsAndValues) {
        StringJoiner labels = new StringJoiner(",", "{", "}").setEmptyValue("");
        for (int i = 0; i < labelsAndValues.length; i += 2) {
            String escaped = labelsAndValues[i + 1]
                    .replace("\\", "\\\\")
                    .replace("\"", "\\\"")
                    .replace("\n", "\\n");
            labels.add(labelsAndValues[i] + "=\"" + escaped + "\"");
        }
        families.computeIfAbsent(
                        name,
                        first -> new StringBuilder(
                                "# HELP " + name + " " + help + "\n# TYPE " + name + " " + type + "\n"))
                .append(name + labels + " " + value + "\n");
    }
}
