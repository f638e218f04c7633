package dev.firn.simulation;

import dev.firn.model.Clock;
import dev.firn.model.settings.Durations;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The command behind {@code libs/simulation/run}. */
public final class SimulationCommand {
    private static final Pattern SEEDS = Pattern.compile("([0-9]{1,18})(?:-([0-9]{1,18}))?");

    private SimulationCommand() {}

    public static void main(String[] args) {
        String what = args.length == 0 ? "" : args[0];
        boolean traced = args.length == 2 && args[1].equals("--trace");
        Matcher seeds = SEEDS.matcher(what);
        if (args.length == (traced ? 2 : 1) && seeds.matches()) {
            long first = Long.parseLong(seeds.group(1));
            long last = seeds.group(2) == null ? first : Long.parseLong(seeds.group(2));
            run(first, seed -> seed <= last, traced ? System.out::println : Simulation.NO_TRACE);
        } else if (args.length == 1 && what.matches(Durations.SYNTAX)) {
            long untilMs = Clock.SYSTEM.monotonicMs() + Durations.parseMs("the time", what);
            long first = new Random().nextLong(1_000_000_000_000L);
            System.out.println("From seed " + first);
            run(first, seed -> Clock.SYSTEM.monotonicMs() < untilMs, Simulation.NO_TRACE);
        } else {
            System.err.println(
                    "Usage: libs/simulation/run SEED [--trace] | FIRST-LAST | TIME (such as 10m) | mutants [NAME...]");
            System.exit(2);
        }
    }

    private static void run(long first, LongPredicate goOn, Consumer<String> trace) {
        SimulationReport tally = new SimulationReport();
        long seed = first;
        do {
            tally.add(seed, Simulation.run(seed, trace)).ifPresent(System.out::println);
        } while (goOn.test(++seed));
        System.out.println(tally.report());
        System.exit(tally.breaches().isEmpty() ? 0 : 1);
    }
}
