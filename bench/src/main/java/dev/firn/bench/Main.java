package dev.firn.bench;

import java.lang.management.ManagementFactory;
import java.lang.management.OperatingSystemMXBean;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Runs the groups that are named, or all. A missed target is a result, and does not change the exit status. */
public final class Main {
    private Main() {}

    private static Map<String, Group> groups() {
        Map<String, Group> groups = new LinkedHashMap<>();
        groups.put("client", new ClientGroup());
        groups.put("server", new ServerGroup());
        groups.put("switches", new SwitchesGroup());
        return groups;
    }

    public static void main(String[] args) throws Exception {
        Map<String, Group> groups = groups();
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

        List<Row> rows = new ArrayList<>();
        for (Map.Entry<String, Group> group : groups.entrySet()) {
            if (names.isEmpty() || names.contains(group.getKey())) {
                System.err.println("Measuring " + group.getKey());
                rows.addAll(group.getValue().measure(rounds));
            }
        }
        System.out.print(Row.table(rows));
    }
}
