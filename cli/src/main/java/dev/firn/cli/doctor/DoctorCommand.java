package dev.firn.cli.doctor;

import dev.firn.cli.cluster.AllNamespacesOption;
import dev.firn.cli.cluster.ClusterInventory;
import dev.firn.cli.cluster.ClusterOptions;
import dev.firn.cli.common.OutputOption;
import dev.firn.crds.FirnResource;
import dev.firn.crds.IdLedger;
import dev.firn.crds.StatusCondition;
import dev.firn.granter.ledger.HeartbeatPolicy;
import dev.firn.granter.store.Ledger;
import dev.firn.model.Clock;
import dev.firn.model.ResourceKey;
import dev.firn.model.settings.Settings;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "doctor",
        description =
                "Check the webhook, certificates, clocks, resources and pods, in all namespaces unless -n is given. With several --context options, also compare the clusters. Exits 1 on a problem.")
public final class DoctorCommand implements Callable<Integer> {
    @Mixin
    private final AllNamespacesOption allNamespaces = new AllNamespacesOption();

    @Mixin
    private final ClusterOptions cluster = new ClusterOptions();

    @Mixin
    private final OutputOption output = new OutputOption();

    @Override
    public Integer call() {
        Set<Finding> findings = new LinkedHashSet<>();
        List<CrossClusterCheck.ClusterSettings> clusters = new ArrayList<>();
        List<String> contexts = cluster.contexts().stream().distinct().toList();
        for (String context : contexts.isEmpty() ? List.of("") : contexts) {
            try (KubernetesClient client = cluster.open(context.isEmpty() ? null : context)) {
                examine(client, context, clusters::add)
                        .map(it -> contexts.size() > 1 ? it.in(context) : it)
                        .forEach(findings::add);
            }
        }
        CrossClusterCheck.find(clusters).forEach(findings::add);
        long problems = findings.stream()
                .filter(it -> it.severity() == Finding.Severity.Problem)
                .count();
        output.print(
                Map.of("findings", findings),
                () -> findings.stream()
                                .sorted(Comparator.comparing(Finding::severity))
                                .map(it -> "%s: %s\n  %s\n  Remedy: %s\n\n"
                                        .formatted(it.severity(), it.subject(), it.cause(), it.remedy()))
                                .collect(Collectors.joining())
                        + "Problems: %d. Warnings: %d.".formatted(problems, findings.size() - problems));
        return problems == 0 ? 0 : 1;
    }

    private Stream<Finding> examine(
            KubernetesClient client, String context, Consumer<CrossClusterCheck.ClusterSettings> clusters) {
        Installation installation = Installation.read(client).orElse(null);
        if (installation == null) {
            return Stream.of(Finding.problem(
                    "webhook", "There is no MutatingWebhookConfiguration named firn.", "Install the chart."));
        }
        ClusterInventory inventory = allNamespaces.inventory(client, cluster.givenNamespace());
        Map<ResourceKey, IdLedger> ledgers = inventory.ledgers();
        Map<ResourceKey, Settings> settings = new LinkedHashMap<>();
        ledgers.forEach((resource, ledger) -> {
            if (ledger.getSpec().declared()) {
                settings.put(resource, ledger.stored().value().allocation().settings());
            }
        });
        installation
                .share()
                .ifPresent(share -> clusters.accept(new CrossClusterCheck.ClusterSettings(context, share, settings)));
        return Stream.of(
                installation.check(client, cluster.givenNamespace().orElse("default")),
                inventory.resources().stream().flatMap(DoctorCommand::checkResource),
                checkHeartbeats(ledgers.values()).stream(),
                new PodCheck(client, installation, settings).check(inventory))
                .flatMap(it -> it)
                .toList()
                .stream();
    }

    private static Stream<Finding> checkResource(FirnResource<?, ?> resource) {
        String subject = resource.getKind() + " " + resource.key();
        String remedy = "Do as it says. For its history: kubectl -n %s describe %s %s"
                .formatted(
                        resource.key().namespace(),
                        resource.getSingular(),
                        resource.key().name());
        return Stream.concat(
                resource
                        .condition(StatusCondition.READY)
                        .filter(it -> !it.status().equals("True"))
                        .map(it -> Finding.problem(subject, it.reason() + ": " + it.message(), remedy))
                        .stream(),
                resource
                        .condition(StatusCondition.RUNNING_OUT)
                        .filter(it -> it.status().equals("True"))
                        .map(it -> Finding.warning(subject, it.reason() + ": " + it.message(), remedy))
                        .stream());
    }

    private static Optional<Finding> checkHeartbeats(Collection<IdLedger> ledgers) {
        return ledgers.stream()
                .filter(it -> it.getSpec().doubt() == Ledger.RecoveryCause.None
                        && HeartbeatPolicy.CLUSTER.isStale(it.stored().value(), Clock.SYSTEM.wallMs()))
                .findFirst()
                .map(
                        it -> Finding.problem(
                                "operator",
                                "It has not written the ledger of %s since %s."
                                        .formatted(it.key(), it.getSpec().heartbeat()),
                                "Read its log. OperatorClockSkewed there means that its node's clock, or the API server's, needs fixing."));
    }
}
