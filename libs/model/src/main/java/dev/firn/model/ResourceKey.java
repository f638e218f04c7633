package dev.firn.model;

import java.util.regex.Pattern;

/** Names an IdGenerator or a SegmentPool. The two kinds share one name space, and so one ledger. */
public record ResourceKey(String namespace, String name) {
    private static final Pattern LABEL = Pattern.compile("[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?");

    public ResourceKey {
        requireLabel("namespace", namespace);
        requireLabel("name", name);
    }

    /** Reads {@code namespace/name}. */
    public static ResourceKey parse(String text) {
        int slash = text.indexOf('/');
        if (slash < 0) {
            throw new IllegalArgumentException("\"" + text + "\" is not a resource: write namespace/name");
        }
        return new ResourceKey(text.substring(0, slash), text.substring(slash + 1));
    }

    public static boolean isLabel(String text) {
        return LABEL.matcher(text).matches();
    }

    /**
     * The name of this resource's ledger. It is unambiguous, since neither part holds a dot, and safe as a file name.
     */
    public String ledgerName() {
        return namespace + "." + name;
    }

    @Override
    public String toString() {
        return namespace + "/" + name;
    }

    private static void requireLabel(String part, String text) {
        if (!isLabel(text)) {
            throw new IllegalArgumentException(
                    "\"%s\" is not a valid %s: use 1 to 63 lower-case letters, digits and inner hyphens"
                            .formatted(text, part));
        }
    }
}
