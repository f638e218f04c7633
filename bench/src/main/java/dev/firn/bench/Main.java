package dev.firn.bench;

import java.lang.management.ManagementFactory;
import java.lang.management.OperatingSystemMXBean;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Runs the named groups of benchmarks, or all of them. A missed target is reported, and does not change the exit
 * status.
 */
public final class Main {
    private Main() {}

    private static Map<String, Benchmark> groups() {
        Map<String, Benchmark> groups = new LinkedHashMap<>();
        groups.put("client", new ClientBenchmark());
        groups.put("forms", new FormattingBenchmark());
        groups.put("server", new ServerBenchmark());
        groups.put("gateway", new GatewayBenchmark());
        groups.put("shards", new ShardBenchmark());
        groups.put("switches", new RangeSwitchBenchmark());
        return groups;
    }

    public static void main(String[] args) throws Exception {
        Map<String, Benchmark> groups = groups();
        List<String> names = new ArrayList<>(List.of(args));
        Rounds rounds = names.remove("--quick") ? Rounds.QUICK : Rounds.FULL;
        if (!groups.keySet().containsAll(names)) {
            System.err.println("bench/run: the groups are " + names + ". Choose among " + groups.keySet() + ".");
            System.exit(2);
        }
        OperatingSystemMXBean machine = ManagementFactory.getOperatingSystemMXBean();
        System.out.printf(
                "Java %s, %d %s cores, load average %.1f at the start. %s%n%n",
                Runtime.version(),
                machine.getAvailableProcessors(),
                machine.getArch(),
                machine.getSystemLoadAverage(),
                rounds);

        List<ReportRow> rows = new ArrayList<>();
        for (Map.Entry<String, Benchmark> group : groups.entrySet()) {
            if (names.isEmpty() || names.contains(group.getKey())) {
                System.err.println("Measuring " + group.getKey());
                rows.addAll(group.getValue().measure(rounds));
            }
        }
        System.out.print(ReportRow.table(rows));
    }
}
