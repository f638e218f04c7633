package dev.firn.cli.inspect;

import dev.firn.cli.cluster.ClusterInventory;
import dev.firn.cli.cluster.ClusterOptions;
import dev.firn.cli.common.TimeArguments;
import dev.firn.cli.common.UserException;
import dev.firn.crds.SecretValues;
import dev.firn.granter.PublicForms;
import dev.firn.granter.store.Stored;
import dev.firn.granter.store.WorkerLease;
import dev.firn.manifests.Catalog;
import dev.firn.manifests.ManifestLoader;
import dev.firn.model.ResourceKey;
import dev.firn.model.encoding.PublicForm;
import dev.firn.model.protocol.RefusedException;
import dev.firn.model.settings.ClusterShare;
import dev.firn.model.settings.GeneratorSettings;
import dev.firn.model.settings.InvalidSpecException;
import dev.firn.model.settings.Layout;
import dev.firn.model.settings.Preset;
import dev.firn.model.settings.Settings;
import dev.firn.model.settings.WorkerRange;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that select the resource whose IDs are meant: one in a cluster or, offline, a preset or a manifest. */
final class ResourceOptions {
    @Option(
            names = {"-r", "--resource"},
            paramLabel = "NAME",
            description = "Default: the one resource that fits.")
    private @Nullable String name;

    @Option(
            names = "--preset",
            paramLabel = "PRESET",
            description = "Work offline, with one of: ${COMPLETION-CANDIDATES}.")
    private @Nullable Preset preset;

    @Option(
            names = "--epoch",
            paramLabel = "TIME",
            description = "With --preset: an epoch other than its own, as a time or in milliseconds since 1970.")
    private @Nullable String epoch;

    @Option(
            names = {"-f", "--filename"},
            paramLabel = "FILE",
            description = "Work offline, with the resource and its Secret in these manifests.")
    private List<Path> files = new ArrayList<>();

    @Option(
            names = "--cluster-count",
            paramLabel = "N",
            description = "Offline: the chart's cluster.count. Default: 1.")
    private int clusterCount = 1;

    @Mixin
    private final ClusterOptions cluster = new ClusterOptions();

    /**
     * The selected resource. The form and the Leases are read only on demand, since each takes rights that the user may
     * lack.
     *
     * @param inferredName the resource, if it was one of several and the user did not name it
     */
    record Selected(
            @Nullable String inferredName,
            Settings settings,
            int clusterCount,
            Supplier<PublicForm> form,
            Supplier<List<Stored<WorkerLease>>> leases) {}

    /** Runs {@code use} on the selected resource. Without {@code --resource}, {@code unnamed} picks among those that there are. */
    <T> T withSelected(Function<Map<ResourceKey, Settings>, ResourceKey> unnamed, Function<Selected, T> use) {
        if (epoch != null && preset == null) {
            throw new UserException("--epoch needs --preset: add one, or leave it out");
        }
        if (preset != null && (name != null || !files.isEmpty())) {
            throw new UserException("--preset stands in for a resource: leave out --resource and --filename");
        }
        try {
            ClusterShare offline = new ClusterShare(0, clusterCount, false);
            if (preset != null) {
                return use.apply(
                        new Selected(null, ofPreset(preset), offline.count(), () -> PublicForm.PLAIN, List::of));
            }
            if (!files.isEmpty()) {
                Catalog catalog = ManifestLoader.load(files);
                Map<ResourceKey, Settings> declared = new LinkedHashMap<>(catalog.settings());
                declared.keySet()
                        .removeIf(key -> !cluster.givenNamespace()
                                .orElse(key.namespace())
                                .equals(key.namespace()));
                Map.Entry<ResourceKey, Settings> chosen = choose(declared, unnamed);
                return use.apply(new Selected(
                        ifInferred(chosen.getKey(), declared),
                        chosen.getValue(),
                        offline.count(),
                        () -> PublicForms.resolve(chosen.getKey(), chosen.getValue(), catalog),
                        List::of));
            }
            return inCluster(unnamed, use);
        } catch (InvalidSpecException invalid) {
            throw new UserException(invalid.getMessage());
        } catch (RefusedException refused) {
            throw new UserException(refused.refusal().detail());
        }
    }

    /**
     * Takes the settings from the ledger. IDs were issued under those, even if the spec has since changed or been
     * deleted.
     */
    private <T> T inCluster(Function<Map<ResourceKey, Settings>, ResourceKey> unnamed, Function<Selected, T> use) {
        try (KubernetesClient client = openOrSuggestOffline()) {
            ClusterInventory inventory = new ClusterInventory(client, Optional.of(cluster.namespace(client)));
            Map<ResourceKey, Settings> candidates = new LinkedHashMap<>();
            inventory.ledgers().forEach((key, ledger) -> {
                if (name != null || ledger.getSpec().declared()) {
                    candidates.put(key, ledger.stored().value().allocation().settings());
                }
            });
            Map.Entry<ResourceKey, Settings> chosen = choose(candidates, unnamed);
            Settings settings = chosen.getValue();
            return use.apply(new Selected(
                    ifInferred(chosen.getKey(), candidates),
                    settings,
                    settings.common().cluster().count(),
                    () -> PublicForms.resolve(chosen.getKey(), settings, new SecretValues(client)),
                    () -> inventory.leases().getOrDefault(chosen.getKey(), List.of())));
        }
    }

    private KubernetesClient openOrSuggestOffline() {
        try {
            return cluster.open();
        } catch (UserException noCluster) {
            throw new UserException(noCluster.getMessage() + ". To work offline, give --preset or --filename");
        }
    }

    private Map.Entry<ResourceKey, Settings> choose(
            Map<ResourceKey, Settings> candidates, Function<Map<ResourceKey, Settings>, ResourceKey> unnamed) {
        ResourceKey key = name == null ? unnamed.apply(candidates) : ResourceChoice.byName(candidates, name);
        return Map.entry(key, ResourceChoice.settingsOf(key, candidates));
    }

    private @Nullable String ifInferred(ResourceKey key, Map<ResourceKey, Settings> candidates) {
        return name == null && candidates.size() > 1 ? key.toString() : null;
    }

    private GeneratorSettings ofPreset(Preset chosen) {
        Layout base = chosen.layout();
        Layout layout = epoch == null
                ? base
                : new Layout(
                        TimeArguments.parseEpochMs("--epoch", epoch),
                        base.tickMs(),
                        base.timestampBits(),
                        base.workerBits(),
                        base.sequenceBits(),
                        base.order());
        GeneratorSettings defaults = GeneratorSettings.DEFAULT;
        return new GeneratorSettings(
                layout,
                new WorkerRange(0, layout.maxWorkerId()),
                0,
                defaults.leaseDurationMs(),
                defaults.clock(),
                defaults.common());
    }
}
