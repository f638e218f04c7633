package dev.firn.simulation.mutation;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Finds excerpts of code by their shape, which is their tokens with the names left open. Of the places with that shape,
 * it takes the one where the fewest names differ. So an excerpt is still found after a rename, a new comment, another
 * formatting, or a move to another class, package or module.
 */
final class SourceIndex {
    /**
     * Where an excerpt stands.
     *
     * @param tokens the source's, one for each of the excerpt's
     * @param names what each of the excerpt's symbols is called there
     * @param renames how many of those differ
     */
    record Match(Path file, List<Token> tokens, Map<String, String> names, long renames) {}

    private record SourceFile(Path path, List<Token> tokens, String shape) {}

    private final Map<Path, String> sources;
    private final Map<String, Character> shapeCodes = new HashMap<>();
    private final List<SourceFile> files = new ArrayList<>();

    SourceIndex(Map<Path, String> sources) {
        this.sources = sources;
        sources.forEach((path, source) -> {
            List<Token> tokens = Token.parse(source);
            files.add(new SourceFile(path, tokens, shapeOf(tokens)));
        });
    }

    /** Indexes the Java files at or under these paths. */
    static SourceIndex read(Path... roots) {
        Map<Path, String> sources = new TreeMap<>();
        for (Path root : roots) {
            try (Stream<Path> paths = Files.walk(root)) {
                for (Path path :
                        paths.filter(it -> it.toString().endsWith(".java")).toList()) {
                    sources.put(path, Files.readString(path));
                }
            } catch (IOException unreadable) {
                throw new UncheckedIOException(unreadable);
            }
        }
        return new SourceIndex(sources);
    }

    String source(Path file) {
        return sources.get(file);
    }

    /** Throws unless one place fits better than all others, with at least half of the names unchanged. */
    Match find(String excerpt) {
        List<Token> wanted = Token.parse(excerpt);
        String shape = shapeOf(wanted);
        List<Match> matches = new ArrayList<>();
        for (SourceFile file : files) {
            for (int at = file.shape.indexOf(shape); at >= 0; at = file.shape.indexOf(shape, at + 1)) {
                match(file.path, wanted, file.tokens.subList(at, at + wanted.size()))
                        .ifPresent(matches::add);
            }
        }
        long fewest = matches.stream().mapToLong(Match::renames).min().orElse(0);
        matches.removeIf(match -> match.renames > fewest);
        if (matches.size() != 1) {
            throw new IllegalStateException(
                    "%d places fit \"%s\": update it in Mutants".formatted(matches.size(), excerpt));
        }
        return matches.get(0);
    }

    private static Optional<Match> match(Path file, List<Token> wanted, List<Token> found) {
        Map<String, String> names = new HashMap<>();
        long renames = 0;
        for (int i = 0; i < wanted.size(); i++) {
            if (wanted.get(i).isName()) {
                String name = found.get(i).text();
                String earlier = names.putIfAbsent(wanted.get(i).symbol(), name);
                if (earlier == null && !name.equals(wanted.get(i).text())) {
                    renames++;
                } else if (earlier != null && !earlier.equals(name)) {
                    return Optional.empty();
                }
            }
        }
        return 2 * renames <= names.size() ? Optional.of(new Match(file, found, names, renames)) : Optional.empty();
    }

    /** One character for each token, so that a shape is found by a search for text. */
    private String shapeOf(List<Token> tokens) {
        StringBuilder shape = new StringBuilder();
        tokens.forEach(
                token -> shape.append(shapeCodes.computeIfAbsent(token.shape(), key -> (char) shapeCodes.size())));
        return shape.toString();
    }
}
