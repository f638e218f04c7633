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
}
