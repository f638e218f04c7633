package dev.firn.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.e2e.harness.Cluster;
import dev.firn.e2e.harness.Command;
import dev.firn.e2e.harness.Waits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Types the manual's commands into bash on a cluster's node, in a folder that looks like a checkout. */
final class Reader {
    /** These build the checkout, need a registry, or would run this test. */
    private static final List<String> NOT_TYPED =
            List.of("./check", "bench/run", "tools/images/build --push ", "mvn install ");

    /** These commands change nothing, so a reader repeats them until the cluster has caught up. */
    private static final Pattern REPEATABLE = Pattern.compile("^kubectl -n \\S+ (get|logs) ");

    private final Cluster cluster;
    private final Path dir;
    private final Map<String, String> shownByCommand = new LinkedHashMap<>();
    private final Set<String> unread = new LinkedHashSet<>();
    private final Map<String, String> blanks = new LinkedHashMap<>();
    private final Map<String, String> environment = new HashMap<>();

    /** Every context that the manual names leads to this cluster's namespace shop. */
    Reader(Cluster cluster, Path dir) throws IOException {
        this.cluster = cluster;
        this.dir = dir;
        Manual.pages().values().stream()
                .flatMap(page -> Manual.steps(page).stream())
                .filter(Reader::isTyped)
                .forEach(step -> shownByCommand.put(step.command(), step.shown()));
        unread.addAll(shownByCommand.keySet());
        for (String folder : List.of("helm", "examples")) {
            Files.createSymbolicLink(dir.resolve(folder), Command.ROOT.resolve(folder));
        }
        Files.createSymbolicLink(dir.resolve("firn"), cluster.release().cli().resolve("bin/firn"));
        StringJoiner kubeconfigs = new StringJoiner(":");
        for (String context : List.of("current", "east", "west", "old", "new")) {
            Path kubeconfig = cluster.kubeconfigAs(context);
            cluster.kubectl("--kubeconfig=" + kubeconfig, "config", "set-context", context, "--namespace=shop")
                    .run();
            kubeconfigs.add(kubeconfig.toString());
        }
        environment.putAll(cluster.environment());
        environment.put("KUBECONFIG", kubeconfigs.toString());
        environment.put("PATH", cluster.release().cli().resolve("bin") + ":" + System.getenv("PATH"));
    }

    /** For what the manual leaves to its reader, such as a registry or a pod's name. */
    void fillsIn(String blank, String value) {
        blanks.put(blank, value);
    }

    void exports(String variable, String value) {
        environment.put(variable, value);
    }

    /** The commands that hold these texts, in one shell. */
    Command types(String... texts) {
        return cluster.node().onNode(shell(texts));
    }

    /** For a command that needs a server on this machine's loopback. */
    Command typesOffTheNode(String text) {
        return Command.of(shell(text));
    }

    /** Asserts that a command prints exactly what the manual shows. */
    void seesWhatIsShown(String text) {
        assertThat(types(text).run()).isEqualTo(shownByCommand.get(command(text)));
    }

    /**
     * Types a page's commands from top to bottom. Each must print the lines that the page shows, apart from numbers and
     * pods' names.
     *
     * @return what each command printed
     */
    List<String> follows(String page) {
        return Manual.steps(page).stream()
                .filter(Reader::isTyped)
                .map(this::follow)
                .toList();
    }

    /** The commands of the manual that have not been typed. */
    Set<String> unread() {
        return unread;
    }

    private String follow(Manual.Step step) {
        AtomicReference<String> printed = new AtomicReference<>();
        Runnable typeAndCompare = () -> {
            printed.set(types(step.command()).run());
            if (!step.shown().isEmpty()) {
                assertThat(shapes(printed.get())).as(step.command()).containsSubsequence(shapes(step.shown()));
            }
        };
        if (REPEATABLE.matcher(step.command()).find()) {
            Waits.until(step.command(), typeAndCompare::run);
        } else {
            typeAndCompare.run();
        }
        return printed.get();
    }

    /** The lines without what differs from run to run: pods' random suffixes, numbers, ages and padding. */
    private static List<String> shapes(String output) {
        return output.replaceAll("-\\w{6,10}-\\w{5}\\b", "")
                .replaceAll("(\\d[\\d.:]*[ms]?)+", "#")
                .replaceAll(" +", " ")
                .lines()
                .toList();
    }

    private static boolean isTyped(Manual.Step step) {
        return NOT_TYPED.stream().noneMatch(step.command()::startsWith);
    }

    private String[] shell(String... texts) {
        List<String> commands = Stream.of(texts).map(this::command).toList();
        commands.forEach(unread::remove);
        String script = String.join("\n", commands);
        for (Map.Entry<String, String> blank : blanks.entrySet()) {
            script = script.replace(blank.getKey(), blank.getValue());
        }
        return Stream.of(
                        Stream.of("env", "-C", dir.toString()),
                        environment.entrySet().stream().map(it -> it.getKey() + "=" + it.getValue()),
                        Stream.of("bash", "-euo", "pipefail", "-c", script))
                .flatMap(words -> words)
                .toArray(String[]::new);
    }

    /** The command that is this text, or else the only one that holds it. */
    private String command(String text) {
        List<String> matches = shownByCommand.containsKey(text)
                ? List.of(text)
                : shownByCommand.keySet().stream()
                        .filter(it -> it.contains(text))
                        .toList();
        assertThat(matches).as("the manual's commands with %s", text).hasSize(1);
        return matches.get(0);
    }
}
