package dev.firn.simulation;

import dev.firn.granter.GrantSources;
import dev.firn.granter.ReceiptSigner;
import dev.firn.model.settings.Durations;
import dev.firn.model.settings.GeneratorSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Everything that runs, and how each timed fault strikes it. */
final class Cluster {
    private static final long TEN_YEARS_MS = 10 * 365 * 24 * Durations.HOUR_MS;

    final GitSpec spec;
    final ApiServer api;
    final InvariantChecker checker;
    final Backups backups;
    final Administrator administrator;
    final List<SimulatedReplica> replicas = new ArrayList<>();
    final List<SimulatedPod> sidecars = new ArrayList<>();

    private final World world;
    private final SeededRandom random;

    private int podsStarted;

    Cluster(World world) {
        this.world = world;
        this.random = world.random();
        this.spec = new GitSpec(random);
        this.api = new ApiServer(world);
        this.checker = new InvariantChecker(api, spec);
        this.backups = new Backups(world, api, spec, this::restartSomeReplicas);
        SharedRow row = new SharedRow(world, checker);
        if (spec.hasRow()) {
            row.runLeaf();
        }
        this.administrator = new Administrator(world, api, spec, backups, row);
        GrantSources sources = new GrantSources(
                (namespace, name, key) -> GitSpec.SCRAMBLING_SECRET, row, new ReceiptSigner(() -> new byte[] {1}));
        for (long left = random.between(2, 3); left > 0; left--) {
            replicas.add(new SimulatedReplica(world, api, backups, checker, sources));
        }
        for (long left = random.between(2, 5); left > 0; left--) {
            startPod();
        }
    }

    /** Returns whether it could be done. */
    boolean inject(Fault fault) {
        return switch (fault) {
            case SidecarCrashed -> onSidecar(SimulatedPod::crash);
            case SidecarRestartedCleanly -> onSidecar(SimulatedPod::restartCleanly);
            case CheckpointLost -> onSidecar(SimulatedPod::loseCheckpoint);
            case CheckpointVolumeFull ->
                onSidecar(sidecar -> {
                    sidecar.checkpointStore.setFull(true);
                    world.scheduler().after(random.anyScaleUpTo(60_000), () -> sidecar.checkpointStore.setFull(false));
                });
            case CheckpointsSwapped -> random.pick(sidecars).swapCheckpointWithSibling();
            case NodeRebooted -> onSidecar(SimulatedPod::reboot);
            case PodReplaced ->
                onSidecar(sidecar -> {
                    sidecar.terminate();
                    sidecars.remove(sidecar);
                    startPod();
                });
            case PodKilled -> onSidecar(this::replace);
            case PodPaused -> onSidecar(sidecar -> sidecar.machine.pause(aWhileMs()));
            case PodCutOff -> onSidecar(sidecar -> sidecar.cutOff(aWhileMs()));
            case NodeClockStepped -> onSidecar(sidecar -> stepForAWhile(sidecar.machine));
            case NodeClockDrifted -> onSidecar(sidecar -> sidecar.machine.drift(driftPpm()));
            case NodeSuspended -> onSidecar(sidecar -> suspend(sidecar.machine));
            case ReplicaCrashed ->
                onReplica(replica -> {
                    if (random.oneIn(2)) {
                        replica.crash(aWhileMs());
                    } else {
                        replica.restart(aWhileMs());
                    }
                });
            case ReplicaPaused -> onReplica(replica -> replica.machine.pause(aWhileMs()));
            case ReplicaClockStepped -> onReplica(replica -> stepForAWhile(replica.machine));
            case ReplicaClockDrifted -> onReplica(replica -> replica.machine.drift(driftPpm()));
            case ReplicaSuspended -> onReplica(replica -> suspend(replica.machine));
            case OperatorDown -> always(() -> stopOperator(aWhileMs()));
            case ApiServerDown -> always(() -> api.goDown(aWhileMs()));
            case ControlPlaneClockStepped -> always(this::stepControlPlane);
            case LeaseDeleted -> administrator.deleteLeases(false);
            case AllLeasesDeleted -> administrator.deleteLeases(true);
            case LeaseRecreatedFromBackup -> administrator.recreateLease();
            case LedgerDeleted -> administrator.deleteLedger();
            case ResourceDeleted -> administrator.deleteResource();
            case CrdsDeleted -> administrator.deleteCrds();
            case RestoredToBeforeResource -> administrator.restoreToBeforeResource();
            case NameMoved -> administrator.moveName();
            case RowLeft -> administrator.leaveRow();
            case RebuiltFromGit -> administrator.rebuildFromGit();
            case SpecEdited -> administrator.editSpec();
            case FrozenSettingEdited -> administrator.editFrozenSetting();
            case EtcdRestored -> backups.restoreEtcd();
            case RecreatedFromBackup -> administrator.recreateFromBackup();
            case ReplicaPausedAcrossRestore -> {
                backups.arm();
                yield false; // It is counted if a replica walks into it.
            }
            default -> throw new IllegalArgumentException(fault + " is not a timed fault");
        };
    }

    void correctClocks() {
        Stream.concat(replicas.stream().map(it -> it.machine), sidecars.stream().map(it -> it.machine))
                .forEach(machine -> {
                    machine.drift(0);
                    correct(machine);
                });
    }

    void stopOperator(long durationMs) {
        replicas.forEach(replica -> replica.crash(durationMs));
    }

    /** Replaces the pods that cannot draw from the resource as it now is, and leaves no more pods than there are workerIds. */
    void redeploy() {
        List.copyOf(sidecars).stream()
                .filter(it -> !it.resource.equals(api.resource())
                        || (spec.isGloballyOrdered() && it.mode != HolderMode.Gateway))
                .forEach(this::replace);
        int room = spec.settings() instanceof GeneratorSettings generator
                ? generator.ownWorkers().size()
                : Integer.MAX_VALUE;
        while (sidecars.size() > room) {
            sidecars.remove(random.nextInt(sidecars.size())).terminate();
        }
    }

    SimulatedPod startPod() {
        boolean needsGateway = spec.isGloballyOrdered() && (world.faults().isHealed() || !random.oneIn(5));
        HolderMode mode = needsGateway ? HolderMode.Gateway : random.pick(List.of(HolderMode.values()));
        Optional<SimulatedPod> sibling = sidecars.stream()
                .filter(it ->
                        mode == HolderMode.Embedded && it.hasRoomForSibling() && it.resource.equals(api.resource()))
                .findFirst();
        SimulatedPod sidecar = new SimulatedPod(
                world,
                new Network(world, replicas, sidecars),
                checker,
                api.resource(),
                api.nowMs(),
                ++podsStarted,
                mode,
                sibling);
        sidecars.add(sidecar);
        return sidecar;
    }

    private void replace(SimulatedPod sidecar) {
        sidecar.kill();
        sidecars.remove(sidecar);
        startPod();
    }

    /** A replica that outlives a restore remembers what it saw, which must not be what keeps IDs unique. */
    private void restartSomeReplicas() {
        long kind = random.between(0, 2);
        replicas.stream()
                .filter(replica -> kind == 0 || (kind == 1 && replica.machine.pausedForMs() == 0))
                .forEach(replica -> replica.crash(random.anyScaleUpTo(5_000)));
    }

    private void stepForAWhile(Machine machine) {
        machine.step(random.eitherSign(random.anyScaleUpTo(random.oneOf(8_000, Durations.HOUR_MS, TEN_YEARS_MS))));
        world.scheduler().after(aWhileMs(), () -> correct(machine));
    }

    private void suspend(Machine machine) {
        long durationMs = aWhileMs();
        // Global order is promised only if one of a node's clocks counts the time that it was suspended.
        machine.suspend(durationMs, spec.isAlwaysGloballyOrdered() || random.oneIn(2));
        world.scheduler().after(durationMs + aWhileMs(), () -> correct(machine));
    }

    private void correct(Machine machine) {
        machine.whenRunning(() -> machine.setWall(api.nowMs()));
    }

    /** The API server and the replicas agree on a wrong time, so nothing can notice. */
    private void stepControlPlane() {
        long aheadMs = random.anyScaleUpTo(5 * Durations.MINUTE_MS);
        long byMs = world.faults().climate() == Faults.Climate.WrongClocks ? random.eitherSign(aheadMs) : aheadMs;
        api.stepClock(byMs);
        replicas.forEach(replica -> replica.machine.step(byMs));
    }

    private long aWhileMs() {
        return random.oneIn(4) ? random.between(100_000, 300_000) : random.anyScaleUpTo(60_000);
    }

    private long driftPpm() {
        return random.eitherSign(random.anyScaleUpTo(20_000));
    }

    private boolean onSidecar(Consumer<SimulatedPod> strike) {
        SimulatedPod sidecar = random.pick(sidecars);
        world.log(sidecar, "is picked");
        return sidecar.machine.pausedForMs() == 0 && always(() -> strike.accept(sidecar));
    }

    private boolean onReplica(Consumer<SimulatedReplica> strike) {
        return always(() -> strike.accept(random.pick(replicas)));
    }

    private static boolean always(Runnable strike) {
        strike.run();
        return true;
    }
}
