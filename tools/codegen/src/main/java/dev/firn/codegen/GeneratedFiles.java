package dev.firn.codegen;

import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Updates or checks the generated files: the chart's CRDs, the field reference, and the copies of the version. They are checked
 * in, so that Helm and Docker Compose work from a checkout with no build.
 */
public final class GeneratedFiles {
    /** The files that must carry the version, each with a pattern that matches the text before it. */
    static final Map<String, String> VERSION_PREFIXES = Map.of(
            "helm/firn/Chart.yaml",
            "^(?:version|appVersion): ",
            "helm/firn-gateway/Chart.yaml",
            "^(?:version|appVersion): ",
            "examples/compose.yaml",
            "/firn-dev:");

    private final Path root;
    private final String version;

    GeneratedFiles(Path root, String version) {
        this.root = root;
        this.version = version;
    }

    /** Takes {@code update} or {@code check}, the checkout's folder, and the version. */
    public static void main(String[] args) throws IOException {
        GeneratedFiles files = new GeneratedFiles(Path.of(args[1]), args[2]);
        switch (args[0]) {
            case "update" -> files.update();
            case "check" -> files.check();
            default -> throw new IllegalArgumentException("The mode is " + args[0] + ". Give update or check.");
        }
    }

    void update() throws IOException {
        for (Map.Entry<String, String> file : staleFiles().entrySet()) {
            Path path = root.resolve(file.getKey());
            Files.createDirectories(path.getParent());
            Files.writeString(path, file.getValue());
            System.out.println("Updated " + file.getKey());
        }
    }

    void check() throws IOException {
        Map<String, String> stale = staleFiles();
        if (!stale.isEmpty()) {
            throw new IllegalStateException(
                    "These generated files are stale: %s. Run: mvn compile -pl tools/codegen -am"
                            .formatted(String.join(", ", stale.keySet())));
        }
    }

    /** Returns the right content of each file that is missing or differs, by its path. */
    private Map<String, String> staleFiles() throws IOException {
        Map<String, String> stale = new TreeMap<>();
        for (Map.Entry<String, String> file : generate().entrySet()) {
            Path path = root.resolve(file.getKey());
            if (!Files.exists(path) || !Files.readString(path).equals(file.getValue())) {
                stale.put(file.getKey(), file.getValue());
            }
        }
        return stale;
    }

    private Map<String, String> generate() throws IOException {
        Map<String, String> files = new TreeMap<>();
        List<CustomResourceDefinition> definitions =
                CrdGenerator.TYPES.stream().map(CrdGenerator::generate).toList();
        for (CustomResourceDefinition definition : definitions) {
            String plural = definition.getSpec().getNames().getPlural();
            files.put("helm/firn/templates/crds/" + plural + ".yaml", CrdGenerator.yaml(definition));
        }
        files.put("docs/reference.md", ReferencePage.render(definitions));
        for (Map.Entry<String, String> copy : VERSION_PREFIXES.entrySet()) {
            files.put(copy.getKey(), withVersion(copy.getKey(), copy.getValue()));
        }
        return files;
    }

    private String withVersion(String file, String prefix) throws IOException {
        Matcher copies = Pattern.compile("(?m)(" + prefix + ")\\S+").matcher(Files.readString(root.resolve(file)));
        if (!copies.find()) {
            throw new IllegalStateException(file + " has no version after " + prefix);
        }
        return copies.replaceAll(copy -> Matcher.quoteReplacement(copy.group(1) + version));
    }
}
