package dev.firn.e2e;

import dev.firn.e2e.harness.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The README and the pages of {@code docs/}. */
public final class Manual {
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

    /** Each command line of the shell blocks, with the output that the manual shows for it, if any. */
    public static Map<String, String> commands() throws IOException {
        Map<String, String> commands = new LinkedHashMap<>();
        blocks("sh")
                .flatMap(String::lines)
                .filter(line -> !line.isBlank())
                .forEach(line -> commands.put(line.strip(), ""));
        blocks("console")
                .flatMap(block -> Pattern.compile("(?ms)^\\$ (.*?)\n(.*?)(?=^\\$ |\\z)")
                        .matcher(block)
                        .results())
                .forEach(shown -> commands.put(shown.group(1), shown.group(2).strip()));
        return commands;
    }
}
