package dev.firn.manifests;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.firn.model.Bindings;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.representer.Representer;
import org.yaml.snakeyaml.resolver.Resolver;

/**
 * Loads Firn's resources and Secrets from the files that {@code kubectl apply -f} would take. It ignores all other
 * kinds.
 */
public final class ManifestLoader {
    private static final Pattern MANIFEST_NAME = Pattern.compile(".*\\.(yaml|yml|json)");

    private static final ObjectMapper JSON = new ObjectMapper().enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);

    private ManifestLoader() {}

    /** Loads these files and folders. Throws {@link ManifestException} naming the file and the field that is wrong. */
    public static Catalog load(List<Path> paths) {
        Catalog catalog =
                new Catalog(paths.stream().flatMap(ManifestLoader::read).toList());
        if (catalog.resources().isEmpty() || catalog.resources().size() > Bindings.MAX_NAMES) {
            throw new ManifestException("%s: found %d IdGenerators and SegmentPools: declare 1 to %d"
                    .formatted(
                            paths.stream().map(Path::toString).collect(Collectors.joining(", ")),
                            catalog.resources().size(),
                            Bindings.MAX_NAMES));
        }
        return catalog;
    }

    /** Returns the manifest files in a folder, or else the path itself. */
    public static List<Path> files(Path path) throws IOException {
        if (!Files.isDirectory(path)) {
            return List.of(path);
        }
        try (Stream<Path> entries = Files.list(path)) {
            return entries.filter(file -> Files.isRegularFile(file)
                            && MANIFEST_NAME.matcher(file.toString()).matches())
                    .sorted()
                    .toList();
        }
    }

    private static Stream<Manifest> read(Path path) {
        try {
            return Files.isDirectory(path) ? files(path).stream().flatMap(ManifestLoader::read) : readFile(path);
        } catch (NoSuchFileException missing) {
            throw new ManifestException(path + ": no such file");
        } catch (YAMLException | JsonProcessingException malformed) {
            throw new ManifestException(path + ": is not YAML or JSON in UTF-8 or UTF-16: " + malformed.getMessage());
        } catch (IOException unreadable) {
            throw new ManifestException(path + ": cannot be read: " + unreadable);
        }
    }

    private static Stream<Manifest> readFile(Path file) throws IOException {
        List<Manifest> manifests = new ArrayList<>();
        try (InputStream in = Files.newInputStream(file)) {
            // JSON needs its own parser, since it may be indented with tabs, which YAML forbids.
            Iterable<Object> documents = file.toString().endsWith(".json")
                    ? JSON.readerFor(Object.class).readValues(in).readAll()
                    : yaml().loadAll(in);
            for (Object document : documents) {
                if (document != null) {
                    manifests.addAll(ManifestReader.read(file, document));
                }
            }
        }
        return manifests.stream();
    }

    /**
     * Returns a parser of YAML 1.1 that leaves times as text, as kubectl does. Its defaults limit a document to 3 MB.
     */
    private static Yaml yaml() {
        LoaderOptions options = new LoaderOptions();
        options.setAllowDuplicateKeys(false);
        Resolver withoutTimes = new Resolver() {
            @Override
            public void addImplicitResolver(Tag tag, Pattern syntax, String firstChars, int limit) {
                if (!tag.equals(Tag.TIMESTAMP)) {
                    super.addImplicitResolver(tag, syntax, firstChars, limit);
                }
            }
        };
        DumperOptions unused = new DumperOptions();
        return new Yaml(new SafeConstructor(options), new Representer(unused), unused, options, withoutTimes);
    }
}
