package dev.firn.model;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The names under which a pod draws IDs, as the {@code firn.dev/ids} annotation lists them.
 *
 * @param wildcard whether it may also draw from everything else in its namespace
 */
public record Bindings(Map<String, ResourceKey> byName, boolean wildcard) {
    public static final String ANNOTATION = "firn.dev/ids";
    public static final int MAX_NAMES = 1_024;

    /**
     * A name is anything that Leaf's biz_tag can hold. U+FFFD is ruled out, since it stands for bytes that were not
     * UTF-8 and could merge two names.
     */
    public static final String NAME_SYNTAX = "^[^\\p{Cc}\\p{Cs}\\x{FFFD}]{1,128}$";

    public static final String NAME_REMEDY = "use 1 to 128 characters in UTF-8, and no control characters";

    private static final String WILDCARD = "*";
    private static final Pattern NAME = Pattern.compile(NAME_SYNTAX);

    /** Finds the resource that a name or an alias means in a namespace. */
    @FunctionalInterface
    public interface Directory {
        /** Returns the resource, or throws {@link IllegalArgumentException} if there can be none. */
        ResourceKey find(String namespace, String name);
    }

    public Bindings {
        byName = Collections.unmodifiableMap(new LinkedHashMap<>(byName));
    }

    /**
     * Reads entries of the form {@code [name=][namespace/]resource} or {@code *}, separated by commas or white space.
     * A name that holds one of those characters has it as a {@linkplain PercentEscapes percent escape}.
     *
     * @throws IllegalArgumentException with a message for whoever wrote the text
     */
    public static Bindings parse(String text, String podNamespace, Directory directory) {
        List<String> entries = Pattern.compile("[,\\s]+")
                .splitAsStream(text.replaceAll("\\s*([=/])\\s*", "$1"))
                .filter(entry -> !entry.isEmpty())
                .toList();
        if (entries.isEmpty() || entries.size() > MAX_NAMES) {
            throw new IllegalArgumentException("it lists %d names: list 1 to %d, as in \"orders, pay=billing/payments\""
                    .formatted(entries.size(), MAX_NAMES));
        }
        Map<String, ResourceKey> byName = new LinkedHashMap<>();
        entries.stream()
                .filter(entry -> !entry.equals(WILDCARD))
                .forEach(entry -> bind(entry, podNamespace, directory, byName));
        return new Bindings(byName, entries.contains(WILDCARD));
    }

    /** Reads entries that name each resource by its own name, and none by an alias. */
    public static Bindings parse(String text, String podNamespace) {
        return parse(text, podNamespace, ResourceKey::new);
    }

    public static boolean isName(String text) {
        return NAME.matcher(text).matches();
    }

    /** Writes text that {@link #parse} reads back the same in any namespace. It is ASCII, so it survives any locale. */
    public String format() {
        return Stream.concat(
                        byName.entrySet().stream()
                                .map(entry -> PercentEscapes.encode(entry.getKey()) + "=" + entry.getValue()),
                        wildcard ? Stream.of(WILDCARD) : Stream.empty())
                .collect(Collectors.joining(","));
    }

    private static void bind(String entry, String podNamespace, Directory directory, Map<String, ResourceKey> byName) {
        int equals = entry.indexOf('=');
        String target = entry.substring(equals + 1);
        int slash = target.indexOf('/');
        String wanted = PercentEscapes.decode(target.substring(slash + 1));
        String name = equals < 0 ? wanted : PercentEscapes.decode(entry.substring(0, equals));
        if (!isName(name)) {
            throw new IllegalArgumentException("\"%s\" is not a valid name: %s".formatted(name, NAME_REMEDY));
        }
        ResourceKey resource = directory.find(slash < 0 ? podNamespace : target.substring(0, slash), wanted);
        ResourceKey earlier = byName.put(name, resource);
        if (earlier != null && !earlier.equals(resource)) {
            throw new IllegalArgumentException("\"%s\" names both %s and %s: rename one, as in other=%s"
                    .formatted(name, earlier, resource, resource));
        }
    }
}
