package dev.firn.cli.recover;

import dev.firn.cli.cluster.ClusterInventory;
import dev.firn.cli.cluster.ClusterOptions;
import dev.firn.cli.common.UserException;
import dev.firn.crds.FirnResource;
import dev.firn.crds.SegmentPool;
import dev.firn.crds.StatusCondition;
import dev.firn.granter.store.DatedLedger;
import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.StartConfirmation;
import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.Reason;
import dev.firn.model.settings.Kind;
import dev.firn.model.settings.Settings;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "start",
        description = "Confirm that a new SegmentPool may begin at its start, because no ID from there on is in use.")
public final class StartCommand implements Callable<Integer> {
    @Mixin
    private final TargetOptions targets = new TargetOptions();

    @Option(
            names = "--above",
            paramLabel = "ID",
            description = "Go on above this ID, the highest in use. Stop what issued it first.")
    private @Nullable Long above;

    @Mixin
    private final FloorWaitOption floorWait = new FloorWaitOption();

    @Mixin
    private final ClusterOptions cluster = new ClusterOptions();

    @Override
    public Integer call() throws InterruptedException {
        Optional<String> name = targets.name("--above", above);
        try (KubernetesClient client = cluster.open()) {
            OperatorRequests operator = new OperatorRequests(client);
            if (name.isEmpty()) {
                startAll(operator);
            } else {
                start(operator, cluster.resource(client, name.get()));
            }
            return 0;
        }
    }

    private void startAll(OperatorRequests operator) throws InterruptedException {
        boolean any = false;
        for (SegmentPool listed :
                new ClusterInventory(operator.client(), cluster.givenNamespace()).list(SegmentPool.class)) {
            FirnResource<?, ?> pool = operator.awaitStatus(Kind.SegmentPool, listed.key());
            if (pool.condition(StatusCondition.READY)
                    .filter(it -> it.reason().equals(Reason.StartUnconfirmed.name()))
                    .isPresent()) {
                start(operator, pool.key());
                any = true;
            }
        }
        if (!any) {
            System.out.println("No pool is waiting to be started.");
        }
    }

    private void start(OperatorRequests operator, ResourceKey resource) throws InterruptedException {
        FirnResource<?, ?> pool = operator.awaitStatus(Kind.SegmentPool, resource);
        Optional<Ledger> ledger = new ClusterInventory(operator.client(), Optional.empty())
                .ledger(resource)
                .map(it -> it.stored().value())
                .filter(it -> !it.isBlank());
        Optional<Settings> spec = ledger.flatMap(it ->
                pool.declaration(it.allocation().settings().common().cluster()).settings());
        if (ledger.isEmpty() || spec.isEmpty()) {
            throw new UserException(
                    pool.condition(StatusCondition.READY).orElseThrow().message());
        }
        StartPlan plan = StartPlan.of(
                resource, spec.get(), ledger.get(), above == null ? OptionalLong.empty() : OptionalLong.of(above));
        if (plan instanceof StartPlan.Nothing nothing) {
            System.out.println(nothing.why());
        } else if (plan instanceof StartPlan.Confirm confirm) {
            operator.annotate(
                    Kind.SegmentPool,
                    resource,
                    StartConfirmation.ANNOTATION,
                    new StartConfirmation(pool.getMetadata().getUid(), confirm.above()).format());
            Ledger started = operator.await(
                            resource, it -> hasStarted(it.stored().value(), confirm))
                    .stored()
                    .value();
            System.out.printf(
                    "%s started. Its next range is above %d.%n",
                    resource,
                    DatedLedger.present(started, started.heartbeatMs()).highWaterMark());
            floorWait.await(List.of(started));
        }
    }

    private static boolean hasStarted(Ledger ledger, StartPlan.Confirm confirm) {
        return ledger.declared()
                && !ledger.isHeld()
                && ledger.floor() >= confirm.above().orElse(0);
    }
}
