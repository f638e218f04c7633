package dev.firn.cli.inspect;

import dev.firn.cli.cluster.AllNamespacesOption;
import dev.firn.cli.cluster.ClusterInventory;
import dev.firn.cli.cluster.ClusterOptions;
import dev.firn.cli.cluster.PodMode;
import dev.firn.cli.common.OutputOption;
import dev.firn.cli.common.UserException;
import dev.firn.crds.FirnResource;
import dev.firn.crds.IdLedger;
import dev.firn.crds.SegmentPool;
import dev.firn.granter.store.Stored;
import dev.firn.granter.store.WorkerLease;
import dev.firn.model.ResourceKey;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "status",
        description =
                "Show resources: whether they are ready, how full, and when they run out. With a NAME, also its holders. Exits with 1 if no operator is serving.")
public final class StatusCommand implements Callable<Integer> {
    private static final long DAYS_PER_YEAR = 365;

    /** The command's result. It has {@code poolHolders} only if a pool was named. */
    private record Report(
            @Nullable OperatorOutage outage,
            List<ResourceUsage> resources,
            @Nullable List<PoolHolder> poolHolders) {}

    @Parameters(arity = "0..1", paramLabel = "NAME", description = "One resource, by its name or an alias.")
    private @Nullable String name;

    @Mixin
    private final AllNamespacesOption allNamespaces = new AllNamespacesOption();

    @Mixin
    private final ClusterOptions cluster = new ClusterOptions();

    @Mixin
    private final OutputOption output = new OutputOption();

    @Override
    public Integer call() {
        try (KubernetesClient client = cluster.open()) {
            ClusterInventory inventory = allNamespaces.inventory(client, Optional.of(cluster.namespace(client)));
            Map<ResourceKey, IdLedger> ledgers = inventory.ledgers();
            Map<ResourceKey, List<Stored<WorkerLease>>> leases = inventory.leases();
            Instant now = Instant.now();
            List<FirnResource<?, ?>> resources =
                    name == null ? inventory.resources() : ClusterInventory.named(name, inventory.resources());
            Optional<OperatorOutage> outage = OperatorDeployment.outage(client)
                    .or(() -> OperatorOutage.ofHeartbeats(
                            resources.stream()
                                    .flatMap(it -> Stream.ofNullable(ledgers.get(it.key())))
                                    .map(it -> it.stored().value())
                                    .toList(),
                            now.toEpochMilli()));
            Map<String, Map<String, PodMode>> modesByNamespace = new HashMap<>();
            List<ResourceUsage> usages = resources.stream()
                    .map(it -> ResourceUsage.of(
                            it,
                            Optional.ofNullable(ledgers.get(it.key())),
                            leases.getOrDefault(it.key(), List.of()),
                            pod -> modesByNamespace
                                    .computeIfAbsent(pod.namespace(), inventory::podModes)
                                    .get(pod.uid()),
                            now.toEpochMilli()))
                    .map(usage -> outage.map(usage::duringOutage).orElse(usage))
                    .toList();
            String where = inventory.namespace().map(it -> "Namespace " + it).orElse("The cluster");
            if (usages.isEmpty() && name != null) {
                throw new UserException("%s has no resource named %s: check the name and -n".formatted(where, name));
            }
            List<FirnResource<?, ?>> namedPools = resources.stream()
                    .filter(it -> name != null && it instanceof SegmentPool)
                    .toList();
            List<PoolHolder> poolHolders = namedPools.isEmpty()
                    ? null
                    : namedPools.stream()
                            .flatMap(pool -> PoolHolder.find(pool, inventory).stream())
                            .toList();
            output.print(
                    new Report(outage.orElse(null), usages, poolHolders),
                    () -> (usages.isEmpty() ? where + " has no IdGenerator or SegmentPool." : describe(usages, now))
                            + problems(outage, usages)
                            + (poolHolders == null ? "" : describePoolHolders(poolHolders))
                            + (name == null ? "" : holders(usages)));
            return outage.isPresent() ? 1 : 0;
        }
    }

    private static String describe(List<ResourceUsage> usages, Instant now) {
        List<List<String>> rows =
                new ArrayList<>(List.of(List.of("NAMESPACE", "NAME", "KIND", "STATE", "WORKERS", "USED", "RUNS OUT")));
        for (ResourceUsage usage : usages) {
            rows.add(List.of(
                    usage.namespace(),
                    usage.name(),
                    usage.kind().name(),
                    usage.reason(),
                    usage.workers() == null ? "-" : usage.workersLeased() + "/" + usage.workers(),
                    usage.usedPercent() == null ? "-" : String.format(Locale.ROOT, "%.1f%%", usage.usedPercent()),
                    usage.runsOutAt() == null ? "-" : until(Duration.between(now, Instant.parse(usage.runsOutAt())))));
        }
        return OutputOption.table(rows);
    }

    private static String describePoolHolders(List<PoolHolder> holders) {
        List<List<String>> rows = new ArrayList<>(List.of(List.of("POOL", "POD", "MODE", "DRAWS AS")));
        holders.forEach(
                it -> rows.add(List.of(it.pool(), it.pod(), it.mode().name(), String.join(", ", it.drawsAs()))));
        return "\n\n" + (holders.isEmpty() ? "No pod that you may list draws from it." : OutputOption.table(rows));
    }

    private static String problems(Optional<OperatorOutage> outage, List<ResourceUsage> usages) {
        return Stream.concat(
                        outage.map(OperatorOutage::message).stream(),
                        usages.stream().filter(it -> !it.ready()).map(ResourceUsage::message))
                .distinct()
                .map(message -> "\n\n" + message)
                .collect(Collectors.joining());
    }

    private static String holders(List<ResourceUsage> usages) {
        List<List<String>> rows = new ArrayList<>(List.of(List.of("WORKER", "POD", "LEASED UNTIL", "MODE")));
        usages.stream()
                .flatMap(usage -> usage.holders().stream())
                .forEach(it -> rows.add(List.of(
                        Integer.toString(it.worker()), it.pod(), it.until(), Objects.toString(it.mode(), "-"))));
        return rows.size() > 1 ? "\n\n" + OutputOption.table(rows) : "";
    }

    static String until(Duration left) {
        if (left.toMinutes() < 1) {
            return "now";
        } else if (left.toDays() >= 2 * DAYS_PER_YEAR) {
            return "in " + left.toDays() / DAYS_PER_YEAR + " years";
        } else if (left.toDays() >= 2) {
            return "in " + left.toDays() + " days";
        }
        return left.toHours() >= 2 ? "in " + left.toHours() + " hours" : "in " + left.toMinutes() + " min";
    }
}
