package dev.firn.e2e;

import dev.firn.e2e.harness.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the Markdown pages at the top of the project and in {@code docs/}. */
public final class Manual {
    private static final Pattern SHELL_BLOCK = Pattern.compile("(?s)```(sh|console)\n(.*?)```");
    private static final Pattern PROMPT_AND_OUTPUT = Pattern.compile("(?ms)^\\$ (.*?)\n(.*?)(?=^\\$ |\\z)");

    /** One command line, and the output that the manual shows for it, which is empty if it shows none. */
    record Step(String command, String shown) {}

    private Manual() {}

    public static Map<Path, String> pages() throws IOException {
        Map<Path, String> pages = new TreeMap<>();
        for (Path folder : List.of(Command.ROOT, Command.ROOT.resolve("docs"))) {
            try (Stream<Path> files = Files.list(folder)) {
                for (Path file :
                        files.filter(it -> it.toString().endsWith(".md")).toList()) {
                    pages.put(file, Files.readString(file));
                }
            }
        }
        return pages;
    }

    public static Stream<String> blocks(String language) throws IOException {
        Pattern block = Pattern.compile("(?s)```" + language + "\n(.*?)```");
        return pages().values().stream()
                .flatMap(page -> block.matcher(page).results())
                .map(match -> match.group(1));
    }

    static String page(String name) throws IOException {
        return Files.readString(Command.ROOT.resolve("docs/" + name + ".md"));
    }

    /** The commands of a page's {@code sh} and {@code console} blocks, from top to bottom. */
    static List<Step> steps(String page) {
        return SHELL_BLOCK
                .matcher(page)
                .results()
                .flatMap(block -> block.group(1).equals("sh")
                        ? block.group(2).lines().filter(line -> !line.isBlank()).map(line -> new Step(line.strip(), ""))
                        : PROMPT_AND_OUTPUT
                                .matcher(block.group(2))
                                .results()
                                .map(step ->
                                        new Step(step.group(1), step.group(2).strip())))
                .toList();
    }
}
