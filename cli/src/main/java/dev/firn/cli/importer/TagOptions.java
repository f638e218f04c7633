package dev.firn.cli.importer;

import dev.firn.cli.common.UserException;
import dev.firn.model.PercentEscapes;
import dev.firn.model.ResourceKey;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The tags that {@code --skip} leaves out, and the names that {@code --rename} gives.
 *
 * @param poolNames the chosen pool name for each renamed tag
 */
record TagOptions(Set<String> skipped, Map<String, String> poolNames) {
    /**
     * Parses the options. Throws {@link UserException} for a tag that no row has, since a misspelt tag would silently
     * do nothing.
     */
    static TagOptions of(List<String> skips, List<String> renames, Set<String> tags) {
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
        return new TagOptions(skipped, poolNames);
    }

    /** Finds the tag that the user gave. Percent escapes may stand for characters that cannot be typed. */
    private static String tag(String option, String given, Set<String> tags) {
        String tag = tags.contains(given) ? given : PercentEscapes.decode(given);
        if (!tags.contains(tag)) {
            throw new UserException(
                    "%s has \"%s\", which is no row's tag: check its spelling and case".formatted(option, given));
        }
        return tag;
    }
}
