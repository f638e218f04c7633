package dev.firn.sidecar.keys;

import dev.firn.model.Bindings;
import dev.firn.sidecar.access.Access;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.reader.UnicodeReader;

/**
 * Reads keys from YAML. Every value is taken as the text that was written, so a secret of digits stays as it is. An error
 * gives the file and the line but never quotes them, since a slip can put a secret anywhere.
 */
public final class KeysFile {
    private static final int MAX_KEYS = 1_024;
    private static final int MAX_SECRET_CHARS = 256;
    private static final int MAX_LIMIT = 1_000_000_000;
    private static final Pattern KEY_NAME = Pattern.compile("[A-Za-z0-9][-_.A-Za-z0-9]{0,62}");
    private static final Pattern SECRET =
            Pattern.compile("\\p{Graph}{%d,%d}".formatted(Access.MIN_SECRET_CHARS, MAX_SECRET_CHARS));

    private final Map<String, Key> keys = new LinkedHashMap<>();
    private final Set<SecretDigest> secrets = new HashSet<>();
    private String fileName = "";

    private KeysFile() {}

    /** Reads the keys of all these files, or throws {@link IllegalArgumentException}. */
    public static List<Key> parse(Map<Path, byte[]> files) {
        KeysFile parser = new KeysFile();
        files.forEach(parser::addFile);
        return List.copyOf(parser.keys.values());
    }

    private void addFile(Path file, byte[] content) {
        fileName = String.valueOf(file.getFileName());
        Node root = compose(content);
        if (root == null) {
            // An editor empties a file before it writes it, and that must not revoke every key.
            throw new IllegalArgumentException(fileName + " is empty: list the keys, or write {} for none");
        }
        for (NodeTuple entry : entries(root, "write each key as NAME: {secrets: [...], names: [...]}")) {
            Key key = key(entry.getKeyNode(), entry.getValueNode());
            require(keys.put(key.name(), key) == null, entry.getKeyNode(), "another key has this name: rename one");
            require(keys.size() <= MAX_KEYS, entry.getKeyNode(), "list at most " + MAX_KEYS + " keys");
        }
    }

    @SuppressWarnings("UnusedException") // The parser's message quotes the file.
    private @Nullable Node compose(byte[] content) {
        try {
            return new Yaml().compose(new UnicodeReader(new ByteArrayInputStream(content)));
        } catch (YAMLException malformed) {
            String line = malformed instanceof MarkedYAMLException marked && marked.getProblemMark() != null
                    ? ", line " + (marked.getProblemMark().getLine() + 1)
                    : "";
            throw new IllegalArgumentException(fileName + line
                    + ": write one YAML document, with * and any secret that has punctuation in quotes");
        }
    }

    private Key key(Node nameNode, Node body) {
        String name =
                text(nameNode, KEY_NAME.asMatchPredicate(), "give a key a name of 1 to 63 letters, digits, - _ and .");
        Map<String, Node> fields = fields(body, "secrets", "names", "limits");
        Set<SecretDigest> own = new HashSet<>();
        if (name.equals(Key.ANONYMOUS)) {
            require(
                    !fields.containsKey("secrets"),
                    nameNode,
                    "anonymous is for callers with no key: remove its secrets, or rename it");
        } else {
            for (Node item : items(nameNode, fields, "secrets")) {
                SecretDigest secret = SecretDigest.of(text(
                        item,
                        SECRET.asMatchPredicate(),
                        "give a secret %d to %d ASCII characters and no space, as openssl rand -hex 24 does"
                                .formatted(Access.MIN_SECRET_CHARS, MAX_SECRET_CHARS)));
                require(secrets.add(secret), item, "this secret is listed twice: give each key its own");
                own.add(secret);
            }
        }
        Set<String> names = items(nameNode, fields, "names").stream()
                .map(item -> text(item, Bindings::isName, "for a name, " + Bindings.NAME_REMEDY))
                .collect(Collectors.toUnmodifiableSet());
        Node limits = fields.get("limits");
        return new Key(name, Set.copyOf(own), names, limits == null ? Key.Limits.DEFAULT : limits(limits));
    }

    private Key.Limits limits(Node node) {
        Map<String, Node> fields = fields(node, "idsPerSecond", "connections", "waitingRequests", "memoryMiB");
        Key.Limits defaults = Key.Limits.DEFAULT;
        return new Key.Limits(
                limit(fields, "idsPerSecond", defaults.idsPerSecond()),
                limit(fields, "connections", defaults.connections()),
                limit(fields, "waitingRequests", defaults.waitingRequests()),
                limit(fields, "memoryMiB", defaults.memoryMiB()));
    }

    private int limit(Map<String, Node> fields, String field, int otherwise) {
        Node node = fields.get(field);
        return node == null
                ? otherwise
                : Integer.parseInt(text(
                        node,
                        it -> it.matches("[1-9][0-9]{0,9}") && Long.parseLong(it) <= MAX_LIMIT,
                        "give %s a whole number from 1 to %d".formatted(field, MAX_LIMIT)));
    }

    private Map<String, Node> fields(Node node, String... known) {
        String remedy = "use only the fields " + String.join(", ", known) + ", each once";
        Map<String, Node> fields = new HashMap<>();
        for (NodeTuple entry : entries(node, remedy)) {
            String field = text(entry.getKeyNode(), List.of(known)::contains, remedy);
            require(fields.put(field, entry.getValueNode()) == null, entry.getKeyNode(), remedy);
        }
        return fields;
    }

    private List<NodeTuple> entries(Node node, String remedy) {
        require(node instanceof MappingNode, node, remedy);
        return ((MappingNode) node).getValue();
    }

    private List<Node> items(Node key, Map<String, Node> fields, String field) {
        Node node = fields.getOrDefault(field, key);
        require(
                node instanceof SequenceNode list && !list.getValue().isEmpty(),
                node,
                "give the key a list of one or more %s, as in %s: [...]".formatted(field, field));
        return ((SequenceNode) node).getValue();
    }

    private String text(Node node, Predicate<String> isValid, String remedy) {
        require(node instanceof ScalarNode scalar && isValid.test(scalar.getValue()), node, remedy);
        return ((ScalarNode) node).getValue();
    }

    private void require(boolean valid, Node at, String remedy) {
        if (!valid) {
            throw new IllegalArgumentException(
                    "%s, line %d: %s".formatted(fileName, at.getStartMark().getLine() + 1, remedy));
        }
    }
}
