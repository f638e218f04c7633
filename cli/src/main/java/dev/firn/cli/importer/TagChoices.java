package dev.firn.cli.importer;

import dev.firn.cli.UserException;
import dev.firn.model.PercentEscapes;
import dev.firn.model.ResourceKey;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What {@code --skip} and {@code --rename} say about the tables' tags.
 *
 * @param poolNames by tag
 */
record TagChoices(Set<String> skipped, Map<String, String> poolNames) {
    /** Throws {@link UserException} for a tag that no row has, since a misspelt one would silently do nothing. */
    static TagChoices of(List<String> skips, List<String> renames, Set<String> tags) {
        Set<String> skipped =
                skips.stream().map(given -> tag("--skip", given, tags)).collect(Collectors.toSet());
        Map<String, String> poolNames = new HashMap<>();
        for (String rename : renames) {
            int equals = rename.lastIndexOf('=');
            String name = rename.substring(equals + 1);
            if (equals < 0 || !ResourceKey.isLabel(name)) {
                throw new UserException(
                        "--rename is \"%s\": write TAG=NAME, with a name of 1 to 63 lower-case letters, digits and inner hyphens"
                                .formatted(rename));
            }
            String tag = tag("--rename", rename.substring(0, equals), tags);
            if (poolNames.put(tag, name) != null || skipped.contains(tag)) {
                throw new UserException("\"%s\" is renamed twice, or also skipped: give it once".formatted(tag));
            }
        }
        return new TagChoices(skipped, poolNames);
    }

    /** Percent escapes stand for what cannot be typed. */
    private static String tag(String option, String given, Set<String> tags) {
        String tag = tags.contains(given) ? given : PercentEscapes.decode(given);
        if (!tags.contains(tag)) {
            throw new UserException(
                    "%s has \"%s\", which is no row's tag: check its spelling and case".formatted(option, given));
        }
        return tag;
    }
}
