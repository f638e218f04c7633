package dev.firn.bench;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One row of the report's table. */
record ReportRow(String work, String firn, String peer, String ratio, Target target, boolean met) {
    private static final List<String> HEADINGS = List.of("Work", "Firn", "Peer", "Ratio", "Target", "Result");

    /** Returns a row whose target applies to Firn's figure divided by the peer's. */
    static ReportRow ratio(String work, String unit, Series firn, String peerName, Series peer, Target target) {
        Series ratios = firn.over(peer);
        return new ReportRow(
                work,
                quantity(firn.median(), unit),
                quantity(peer.median(), unit) + ", " + peerName,
                String.format(Locale.ROOT, "%.3f (%.2f to %.2f)", ratios.median(), ratios.min(), ratios.max()),
                target,
                target.isMetBy(ratios.median()));
    }

    /** Returns a row whose target applies to the figure itself. */
    static ReportRow figure(String work, String unit, double firn, Target target) {
        return new ReportRow(work, quantity(firn, unit), "", "", target, target.isMetBy(firn));
    }

    /** Formats the rows as a Markdown table. */
    static String table(List<ReportRow> rows) {
        List<List<String>> lines = Stream.concat(
                        Stream.of(
                                HEADINGS,
                                HEADINGS.stream().map(heading -> "---").toList()),
                        rows.stream().map(ReportRow::cells))
                .toList();
        int[] widths = IntStream.range(0, HEADINGS.size())
                .map(column -> lines.stream()
                        .mapToInt(line -> line.get(column).length())
                        .max()
                        .orElseThrow())
                .toArray();
        return lines.stream()
                .map(line -> IntStream.range(0, widths.length)
                        .mapToObj(column -> line.get(column)
                                + " ".repeat(widths[column] - line.get(column).length()))
                        .collect(Collectors.joining(" | ", "| ", " |\n")))
                .collect(Collectors.joining());
    }

    private List<String> cells() {
        return List.of(work, firn, peer, ratio, target.toString(), met ? "met" : "MISSED");
    }

    private static String quantity(double value, String unit) {
        int decimals = value == Math.rint(value) || value >= 100 ? 0 : value >= 10 ? 1 : 3;
        return String.format(Locale.ROOT, "%." + decimals + "f %s", value, unit).strip();
    }
}
