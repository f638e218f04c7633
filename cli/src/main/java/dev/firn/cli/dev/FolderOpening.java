package dev.firn.cli.dev;

import dev.firn.cli.UserException;
import dev.firn.granter.ledger.ControlPlaneClock;
import dev.firn.granter.ledger.LedgerManager;
import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.RecoveryRequest;
import dev.firn.granter.store.SqlRows;
import dev.firn.granter.store.Stored;
import dev.firn.manifests.Catalog;
import dev.firn.manifests.FixedDeclarations;
import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.RefusedException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/**
 * Makes a folder safe to serve from. Every ledger is settled in memory first, so a refusal changes no file, and a crash
 * leaves each ledger either as it was or recovered.
 *
 *
 */
record FolderOpening(
        FileStore store,
        Checkpoints checkpoints,
        FixedDeclarations declarations,
        LedgerManager ledgers,
        SqlRows rows,
        ControlPlaneClock time) {

    /**
     * Returns what each recovery did.
     *
     * @throws UserException naming every resource that cannot go on with this consent
     */
    List<String> open(Catalog catalog, Consent consent) {
        List<String> notices = new ArrayList<>();
        List<String> problems = new ArrayList<>();
        List<ResourceKey> unresumable = new ArrayList<>();
        List<ResourceKey> resources = List.copyOf(catalog.settings().keySet());
        store.stage();
        origins(resources).forEach((resource, origin) -> {
            String name = catalog.servedName(resource);
            long floorBefore = floor(resource);
            OptionalLong above = consent.floor(resource);
            if (origin.isInDoubt()) {
                declarations.stampAsLost(resource);
            }
            if (ledgers.sync(resource).rowToClose().isPresent() && !origin.isInDoubt()) {
                above.ifPresent(id -> declarations.startAbove(resource, id));
                above = OptionalLong.empty();
            }
            settle(resource, name);
            Stored<Ledger> ledger = store.ledger(resource).orElseThrow();
            RecoveryChoice choice = RecoveryChoice.of(
                    new RecoveryChoice.Subject(name, declarations.spec(resource), ledger.value(), origin),
                    consent.anySkip(),
                    above,
                    time.nowMs());
            if (choice instanceof RecoveryChoice.Refuse refuse) {
                problems.add(refuse.problem());
            } else if (choice instanceof RecoveryChoice.Recover recover) {
                declarations.request(resource, new RecoveryRequest(ledger.uid(), time.nowMs(), recover.floor()));
                settle(resource, name);
                notices.add(recover.notice());
                unresumable.add(resource);
            } else if (floor(resource) > floorBefore) {
                // The sidecar would issue from the checkpoint before it heard of the floor.
                unresumable.add(resource);
            } else if (origin != Origin.Unsealed && !checkpoints.isSealed(resource)) {
                // The firn that wrote an unsealed ledger sealed no checkpoint either.
                unresumable.add(resource);
            }
        });
        if (!problems.isEmpty()) {
            throw new UserException("not starting, and nothing was changed:\n" + String.join("\n", problems));
        }
        // Before the commit, which removes the doubt that condemns these checkpoints.
        unresumable.forEach(checkpoints::discard);
        store.commit(resources);
        resources.forEach(checkpoints::serve);
        return notices;
    }

    /** Brings the ledger into agreement with its declaration, and closes a row that the pool is leaving. */
    private void settle(ResourceKey resource, String name) {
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

    /** A ledger from a firn that recorded no floor has the one that its settings give. */
    private long floor(ResourceKey resource) {
        return store.ledger(resource)
                .map(Stored::value)
                .map(it -> Math.max(it.floor(), it.allocation().settings().floor()))
                .orElse(0L);
    }

    /** Missing ledgers come first, so that they are on disk before the copies that show them missing are sealed. */
    private Map<ResourceKey, Origin> origins(List<ResourceKey> resources) {
        Map<ResourceKey, Origin> origins = new LinkedHashMap<>();
        if (resources.stream().anyMatch(it -> origin(it) == Origin.Copied)) {
            resources.stream().filter(it -> origin(it) == Origin.New).forEach(it -> origins.put(it, Origin.Missing));
        }
        resources.forEach(it -> origins.computeIfAbsent(it, this::origin));
        return origins;
    }

    /** A checkpoint is made only once its ledger is set up, so one without such a ledger shows a deletion. */
    private Origin origin(ResourceKey resource) {
        boolean setUp =
                store.ledger(resource).filter(it -> !it.value().isBlank()).isPresent();
        return !setUp && checkpoints.has(resource) ? Origin.Deleted : store.origin(resource);
    }
}
