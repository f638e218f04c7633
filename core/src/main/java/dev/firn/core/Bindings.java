package dev.firn.core;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The names under which a pod draws IDs, as the {@code firn.dev/ids} annotation lists them. */
public record Bindings(Map<String, ResourceKey> byName) {
    public static final String ANNOTATION = "firn.dev/ids";
    public static final int MAX_NAMES = 256;

    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][-_.A-Za-z0-9]{0,127}");

    public Bindings {
        byName = Collections.unmodifiableMap(new LinkedHashMap<>(byName));
    }

    /**
     * Reads entries of the form {@code [name=][namespace/]resource}, separated by commas or white space.
     *
     * @throws IllegalArgumentException with a message for whoever wrote the text
     */
    public static Bindings parse(String text, String podNamespace) {
        Map<String, ResourceKey> byName = new LinkedHashMap<>();
        Pattern.compile("[,\\s]+")
                .splitAsStream(text.replaceAll("\\s*([=/])\\s*", "$1"))
                .filter(entry -> !entry.isEmpty())
                .forEach(entry -> bind(entry, podNamespace, byName));
        if (byName.isEmpty() || byName.size() > MAX_NAMES) {
            throw new IllegalArgumentException("it lists %d names: list 1 to %d, as in \"orders, pay=billing/payments\""
                    .formatted(byName.size(), MAX_NAMES));
        }
        return new Bindings(byName);
    }

    /** Text that {@link #parse} reads back the same in any namespace. */
    public String format() {
        return byName.entrySet().stream()
                .map(entry -> entry.getKey() + "=" + entry.getValue())
                .collect(Collectors.joining(","));
    }

    private static void bind(String entry, String podNamespace, Map<String, ResourceKey> byName) {
        int equals = entry.indexOf('=');
        String target = entry.substring(equals + 1);
        ResourceKey resource = target.contains("/") ? ResourceKey.parse(target) : new ResourceKey(podNamespace, target);
        String name = equals < 0 ? resource.name() : entry.substring(0, equals);
        if (!NAME.matcher(name).matches()) {
            throw new IllegalArgumentException(
                    "\"%s\" is not a valid name: use 1 to 128 letters, digits, dots, hyphens and underscores"
                            .formatted(name));
        }
        ResourceKey earlier = byName.put(name, resource);
        if (earlier != null && !earlier.equals(resource)) {
            throw new IllegalArgumentException("\"%s\" names both %s and %s: rename one, as in other=%s"
                    .formatted(name, earlier, resource, resource));
        }
    }
}
