package dev.firn.cli.common;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import picocli.CommandLine.Option;

/** The {@code -o} option, which prints a command's result as a table or as JSON. */
public final class OutputOption {
    private static final int GUTTER = 3;

    enum Form {
        table,
        json
    }

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FORMAT",
            description = "table (the default) or json.")
    private Form form = Form.table;

    /** Prints the value if JSON was chosen, and otherwise the text. */
    public void print(Object value, Supplier<String> text) {
        try {
            System.out.println(
                    form == Form.json
                            ? JsonMapper.builder()
                                    .defaultPropertyInclusion(
                                            JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, null))
                                    .build()
                                    .writerWithDefaultPrettyPrinter()
                                    .writeValueAsString(value)
                            : printable(text.get()));
        } catch (JsonProcessingException plainRecords) {
            throw new IllegalStateException(plainRecords);
        }
    }

    /** Aligns the rows in columns, as kubectl does. */
    public static String table(List<List<String>> rows) {
        int[] widths = new int[rows.get(0).size()];
        rows.forEach(row ->
                Arrays.setAll(widths, i -> Math.max(widths[i], row.get(i).length() + GUTTER)));
        return rows.stream()
                .map(row -> IntStream.range(0, widths.length)
                        .mapToObj(i ->
                                row.get(i) + " ".repeat(widths[i] - row.get(i).length()))
                        .collect(Collectors.joining())
                        .stripTrailing())
                .collect(Collectors.joining("\n"));
    }

    /** Replaces control characters, so that text from a file or a cluster cannot send commands to the terminal. */
    public static String printable(String text) {
        return text.replaceAll("[\\p{Cc}&&[^\\n]]", " ");
    }
}
