package dev.firn.cli.dev;

import dev.firn.cli.common.UserException;
import dev.firn.granter.ledger.ControlPlaneClock;
import dev.firn.granter.ledger.LedgerManager;
import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.RecoveryRequest;
import dev.firn.granter.store.SqlRows;
import dev.firn.granter.store.Stored;
import dev.firn.manifests.Catalog;
import dev.firn.manifests.ManifestDeclarations;
import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.RefusedException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/**
 * Makes a folder safe to serve from when {@code firn dev} starts or reloads its manifests, by recovering the ledgers that were copied, restored
 * or deleted. All changes are made in memory first. So a refusal changes no file, and a crash leaves each ledger either
 * as it was or recovered.
 */
record StartupRecovery(
        FileStore store,
        SealedCheckpoints checkpoints,
        ManifestDeclarations declarations,
        LedgerManager ledgers,
        SqlRows rows,
        ControlPlaneClock time) {

    /**
     * Changes that are staged in the store, and safe to commit.
     *
     * @param notices one for each recovery
     * @param floors the ID or time that each resource must stay above from now on
     */
    record Plan(List<String> notices, List<ResourceKey> unsafeCheckpoints, Map<ResourceKey, Long> floors) {}

    /**
     * Stages the changes that the manifests and the recoveries need.
     *
     * @throws UserException naming every resource that these options do not allow to be recovered
     */
    Plan stage(Catalog catalog, RecoveryOptions recoveryOptions) {
        List<String> notices = new ArrayList<>();
        List<String> problems = new ArrayList<>();
        List<ResourceKey> unsafeCheckpoints = new ArrayList<>();
        List<ResourceKey> resources = List.copyOf(catalog.settings().keySet());
        store.stage();
        origins(resources).forEach((resource, origin) -> {
            String name = catalog.servedName(resource);
            long floorBefore = floor(resource);
            OptionalLong above = recoveryOptions.floor(resource);
            if (origin.mayHaveLostHistory()) {
                declarations.stampAsLost(resource);
            }
            if (ledgers.sync(resource).rowToClose().isPresent() && !origin.mayHaveLostHistory()) {
                above.ifPresent(id -> declarations.startAbove(resource, id));
                above = OptionalLong.empty();
            }
            syncLedger(resource, name);
            Stored<Ledger> ledger = store.ledger(resource).orElseThrow();
            RecoveryDecision decision = RecoveryDecision.of(
                    new RecoveryDecision.Input(name, declarations.spec(resource), ledger.value(), origin),
                    recoveryOptions.anySkip(),
                    above,
                    time.nowMs());
            if (decision instanceof RecoveryDecision.Refuse refuse) {
                problems.add(refuse.problem());
            } else if (decision instanceof RecoveryDecision.Recover && checkpoints.isServed(resource)) {
                problems.add("The ledger of %s was deleted or restored while it was served. Restart firn dev."
                        .formatted(name));
            } else if (decision instanceof RecoveryDecision.Recover recover) {
                declarations.request(resource, new RecoveryRequest(ledger.uid(), time.nowMs(), recover.floor()));
                syncLedger(resource, name);
                notices.add(recover.notice());
                unsafeCheckpoints.add(resource);
            } else if (floor(resource) > floorBefore) {
                // The floor rose, and the sidecar would issue IDs below it from its checkpoint before it heard of that.
                unsafeCheckpoints.add(resource);
            } else if (origin != LedgerOrigin.Unsealed && !checkpoints.isSealed(resource)) {
                // An unsealed checkpoint is dropped, unless the ledger is unsealed too: that release sealed neither.
                unsafeCheckpoints.add(resource);
            }
        });
        if (!problems.isEmpty()) {
            throw new UserException("nothing was changed:\n" + String.join("\n", problems));
        }
        // A running sidecar has the checkpoint in memory, so it is told the floor instead.
        unsafeCheckpoints.removeIf(checkpoints::isServed);
        Map<ResourceKey, Long> floors = new LinkedHashMap<>();
        resources.forEach(resource -> floors.put(resource, floor(resource)));
        return new Plan(notices, unsafeCheckpoints, floors);
    }

    void commit(Plan plan) {
        List<ResourceKey> resources = List.copyOf(plan.floors.keySet());
        // Checkpoints are emptied before the commit. After it, nothing would show that they are unsafe.
        plan.unsafeCheckpoints.forEach(checkpoints::discard);
        store.commit(resources);
        resources.stream().filter(it -> !checkpoints.isServed(it)).forEach(checkpoints::serve);
    }

    /** Brings the ledger into agreement with its manifest, and closes the SQL row of a pool that stops using one. */
    private void syncLedger(ResourceKey resource, String name) {
        try {
            ledgers.syncAndCloseRow(resource, rows);
        } catch (RefusedException refused) {
            throw new UserException(refused.refusal().detail()
                    + (refused.refusal().is(Reason.FrozenSettingChanged)
                            ? ""
                            : " If the database is gone for good, start once with --above %s=HIGHEST_ID."
                                    .formatted(name)));
        }
    }

    /** Returns the ledger's floor. A ledger from a release that recorded none has the floor that its settings give. */
    private long floor(ResourceKey resource) {
        return store.ledger(resource)
                .map(Stored::value)
                .map(it -> Math.max(it.floor(), it.allocation().settings().floor()))
                .orElse(0L);
    }

    /**
     * Returns each ledger's origin, with the missing ledgers first. They must reach the disk before the copies are
     * sealed, since only the copies show that they are missing.
     */
    private Map<ResourceKey, LedgerOrigin> origins(List<ResourceKey> resources) {
        Map<ResourceKey, LedgerOrigin> origins = new LinkedHashMap<>();
        if (resources.stream().anyMatch(it -> origin(it) == LedgerOrigin.Copied)) {
            resources.stream()
                    .filter(it -> origin(it) == LedgerOrigin.New)
                    .forEach(it -> origins.put(it, LedgerOrigin.Missing));
        }
        resources.forEach(it -> origins.computeIfAbsent(it, this::origin));
        return origins;
    }

    /**
     * Returns one ledger's origin. A checkpoint is created only after its ledger is set up, so a checkpoint without
     * such a ledger shows a deletion.
     */
    private LedgerOrigin origin(ResourceKey resource) {
        boolean setUp =
                store.ledger(resource).filter(it -> !it.value().isBlank()).isPresent();
        return !setUp && checkpoints.has(resource) ? LedgerOrigin.Deleted : store.origin(resource);
    }
}
