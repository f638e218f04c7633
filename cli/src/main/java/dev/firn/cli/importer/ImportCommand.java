package dev.firn.cli.importer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.firn.cli.cluster.ClusterOptions;
import dev.firn.cli.common.OutputOption;
import dev.firn.cli.common.UserException;
import dev.firn.crds.FirnResource;
import dev.firn.crds.SegmentPool;
import dev.firn.crds.SegmentPoolSpec;
import dev.firn.crds.StoreSpec;
import dev.firn.model.Bindings;
import dev.firn.model.settings.ClusterShare;
import dev.firn.model.settings.InvalidSpecException;
import dev.firn.model.settings.Kind;
import dev.firn.model.settings.PoolSettings;
import dev.firn.model.settings.SqlRow;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "import",
        description =
                "Print a SegmentPool for each row of Leaf's, Tinyid's or CosId's table. Stop that system first, unless you give --share-row.",
        footer = {
            "",
            "  firn import leaf -f leaf_alloc.csv -n shop > pools.yaml",
            "  firn import tinyid --jdbc jdbc:mysql://db:3306/ids --user ids"
        })
public final class ImportCommand implements Callable<Integer> {
    private static final Pattern SHARED_ROW =
            Pattern.compile("(\\w+)://([^/]+)/([^?]+)(?:\\?tls=(\\w+)(?:&caKey=(.+))?)?");
    private static final YAMLMapper YAML = YAMLMapper.builder()
            .disable(YAMLGenerator.Feature.SPLIT_LINES)
            .enable(YAMLGenerator.Feature.INDENT_ARRAYS_WITH_INDICATOR)
            .build();

    @Parameters(
            paramLabel = "SYSTEM",
            description = "One of: ${COMPLETION-CANDIDATES}. They differ in which ID comes next.")
    private SourceSystem source = SourceSystem.leaf;

    @Option(
            names = {"-f", "--filename"},
            paramLabel = "FILE",
            description =
                    "CSV or TSV with a header line, or a dump of MySQL; - is standard input. Repeat it for each database.")
    private List<Path> files = new ArrayList<>();

    @Option(
            names = "--exact",
            description =
                    "The files are as the database's client wrote them: take round counters and odd tags as they stand.")
    private boolean exact;

    @Mixin
    private JdbcTableReader tables = new JdbcTableReader();

    @Option(names = "--table", paramLabel = "TABLE", description = "Default: the system's usual one.")
    private @Nullable String table;

    @Option(names = "--skip", paramLabel = "TAG", description = "Leave out this tag's row. May be repeated.")
    private List<String> skips = new ArrayList<>();

    @Option(
            names = "--rename",
            paramLabel = "TAG=NAME",
            description = "Give this tag's pool a name of your choice. The tag stays as an alias. May be repeated.")
    private List<String> renames = new ArrayList<>();

    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NAMESPACE",
            description = "Put in each manifest. Default: none.")
    private @Nullable String namespace;

    @Option(
            names = "--max",
            paramLabel = "ID",
            description =
                    "Each pool's max: the highest ID that its column holds, such as 2147483647 for INT. Default: 2^63 - 1.")
    private @Nullable Long max;

    @Option(
            names = "--max-rate",
            paramLabel = "N",
            description =
                    "Each pool's maxRate, in IDs a second. Default: what would spend the pool in 90 days, and at most 10000.")
    private @Nullable Long maxRate;

    @Option(
            names = "--share-row",
            paramLabel = "DATABASE",
            description =
                    "For leaf: go on sharing each row, as in mysql://db:3306/leaf or postgresql://db:5432/leaf?tls=Verified&caKey=ca.crt.")
    private @Nullable String sharedDatabase;

    @Option(
            names = "--no-other-databases",
            description = "For tinyid: no database has the remainders that are not given.")
    private boolean complete;

    @Spec
    private CommandSpec command = CommandSpec.create();

    @Override
    public Integer call() throws IOException {
        if (namespace != null) {
            ClusterOptions.validateNamespace(namespace);
        }
        if (max != null && max < 1) {
            throw new UserException("--max is " + max + ": give the highest ID that the columns hold");
        }
        if (Collections.frequency(files, ExportFileReader.STANDARD_INPUT) > 1) {
            throw new UserException(
                    "--filename is - twice, and standard input holds one table: give the others as files");
        }
        List<List<TableRow>> databases = new ArrayList<>();
        ExportFileReader exports = new ExportFileReader(source, Optional.ofNullable(table), exact);
        files.forEach(file -> databases.add(exports.read(file)));
        databases.addAll(tables.read(table(), source));
        if (databases.isEmpty()) {
            throw new UserException("give the table with --filename or --jdbc");
        }
        // Nothing is printed until every row has passed its checks.
        StringBuilder manifests = new StringBuilder();
        for (PoolPlanner.Pool pool : new PoolPlanner(source, skips, renames, complete).of(databases)) {
            manifests.append(YAML.writeValueAsString(manifest(pool)));
        }
        System.out.write(manifests.toString().getBytes(UTF_8));
        if (System.out.checkError()) {
            throw new UserException("the output could not be written in full: make room for it, and run this again");
        }
        return 0;
    }

    private ObjectNode manifest(PoolPlanner.Pool pool) throws JsonProcessingException {
        ObjectNode manifest = YAML.createObjectNode()
                .put("apiVersion", FirnResource.GROUP + "/" + FirnResource.VERSION)
                .put("kind", Kind.SegmentPool.name());
        ObjectNode metadata = manifest.putObject("metadata").put("name", pool.name());
        if (namespace != null) {
            metadata.put("namespace", namespace);
        }
        if (!pool.description().isEmpty()) {
            metadata.putObject("annotations").put("kubernetes.io/description", pool.description());
        }
        ObjectNode spec = manifest.putObject("spec").put("start", Long.toString(pool.start()));
        if (max != null) {
            if (pool.start() > max) {
                throw new UserException(
                        "--max is %d, but the next ID of \"%s\" is %d: raise --max, or import that row by itself"
                                .formatted(max, pool.tag(), pool.start()));
            }
            spec.put("max", max.toString());
        }
        if (maxRate != null) {
            spec.put("maxRate", maxRate.toString());
        }
        if (pool.randomGaps() > 0) {
            spec.put("randomGaps", Math.min(pool.randomGaps(), PoolSettings.MAX_RANDOM_GAPS));
        }
        if (pool.randomGaps() > PoolSettings.MAX_RANDOM_GAPS) {
            warn("\"%s\" has random_step %d, but a pool skips at most %d IDs at a time"
                    .formatted(pool.tag(), pool.randomGaps() + 1, PoolSettings.MAX_RANDOM_GAPS));
        }
        if (!Bindings.isName(pool.tag())) {
            warn("\"%s\" cannot be an alias, so its callers must ask for %s".formatted(pool.tag(), pool.name()));
        } else if (!pool.name().equals(pool.tag())) {
            spec.putArray("aliases").add(pool.tag());
        }
        if (sharedDatabase != null) {
            spec.putPOJO("store", store(sharedDatabase, pool.tag()));
        }
        try {
            SegmentPool check = new SegmentPool();
            check.setSpec(YAML.readValue(YAML.writeValueAsString(spec), SegmentPoolSpec.class));
            check.settings(ClusterShare.WHOLE);
        } catch (InvalidSpecException invalid) {
            throw new UserException("check --max-rate, --share-row and --table: " + invalid.getMessage());
        }
        return manifest;
    }

    private StoreSpec store(String database, String tag) {
        Matcher parts = SHARED_ROW.matcher(database);
        if (source != SourceSystem.leaf || !parts.matches() || database.contains("@")) {
            throw new UserException(
                    "--share-row is for leaf only, and takes DIALECT://HOST:PORT/DATABASE with no credentials");
        }
        return new StoreSpec(new StoreSpec.Sql(
                constant(SqlRow.Dialect.values(), parts.group(1)),
                parts.group(2),
                parts.group(3),
                table(),
                tag,
                new StoreSpec.SecretRef("firn"),
                constant(SqlRow.Tls.values(), requireNonNullElse(parts.group(4), "Required")),
                parts.group(5)));
    }

    private void warn(String message) {
        command.commandLine().getErr().println("firn: " + OutputOption.printable(message));
    }

    private String table() {
        return requireNonNullElse(table, source.table);
    }

    private static <T extends Enum<T>> T constant(T[] values, String text) {
        return Stream.of(values)
                .filter(it -> it.name().equalsIgnoreCase(text))
                .findAny()
                .orElseThrow(() -> new UserException(
                        "--share-row has \"%s\": use one of %s".formatted(text, Arrays.toString(values))));
    }
}
