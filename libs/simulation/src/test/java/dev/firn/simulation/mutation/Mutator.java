package dev.firn.simulation.mutation;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Applies a mutant's edits to the source, under the names that the source has now. */
record Mutator(SourceIndex index) {
    /** The three libraries, and the store in memory, whose compare-and-swap stands for the API server's. */
    static final Mutator LIBRARIES = new Mutator(SourceIndex.read(
            Path.of("../model/src/main"),
            Path.of("../granter/src/main"),
            Path.of("../issuer/src/main"),
            Path.of("../granter/src/test/java/dev/firn/granter/store")));

    private static final Pattern EDIT = Pattern.compile("(?s)\\[\\[(.*?)=>(.*?)]]");

    private record Edit(Path file, int start, int end, String replacement) {}

    /** Returns the new source of each file that changes. */
    Map<Path, String> apply(List<String> excerpts) {
        Map<String, String> names = new HashMap<>();
        List<Edit> edits = new ArrayList<>();
        for (String excerpt : excerpts) {
            SourceIndex.Match match = index.find(unedited(excerpt));
            match.names().forEach(names::putIfAbsent);
            EDIT.matcher(excerpt).results().forEach(edit -> edits.add(locate(excerpt, edit, match)));
        }
        // From the end of each file, so that an edit moves no text that is still to be edited.
        edits.sort(Comparator.comparingInt(Edit::start).reversed());
        Map<Path, String> mutated = new TreeMap<>();
        for (Edit edit : edits) {
            String source = mutated.getOrDefault(edit.file, index.source(edit.file));
            String replacement =
                    Token.replaceEach(edit.replacement, token -> names.getOrDefault(token.symbol(), token.text()));
            mutated.put(
                    edit.file, source.substring(0, edit.start) + " " + replacement + " " + source.substring(edit.end));
        }
        return mutated;
    }

    /** The excerpt as it stands in the source. */
    static String unedited(String excerpt) {
        return EDIT.matcher(excerpt).replaceAll(" $1 ");
    }

    private static Edit locate(String excerpt, MatchResult edit, SourceIndex.Match match) {
        int before = Token.parse(unedited(excerpt.substring(0, edit.start()))).size();
        int removed = Token.parse(edit.group(1)).size();
        List<Token> tokens = match.tokens();
        int start = before == 0 ? tokens.get(0).start() : tokens.get(before - 1).end();
        return new Edit(
                match.file(),
                start,
                removed == 0 ? start : tokens.get(before + removed - 1).end(),
                edit.group(2));
    }
}
