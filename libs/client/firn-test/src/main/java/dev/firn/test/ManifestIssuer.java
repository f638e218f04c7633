package dev.firn.test;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.client.LocalIssuer;
import dev.firn.client.SidecarStatus;
import dev.firn.granter.GrantSources;
import dev.firn.granter.Granter;
import dev.firn.granter.ReceiptSigner;
import dev.firn.granter.ledger.HeartbeatPolicy;
import dev.firn.granter.ledger.LedgerManager;
import dev.firn.granter.ledger.RewindDetector;
import dev.firn.granter.store.Store;
import dev.firn.manifests.Catalog;
import dev.firn.manifests.LocalClusterContext;
import dev.firn.manifests.Manifest;
import dev.firn.manifests.ManifestDeclarations;
import dev.firn.model.Clock;
import dev.firn.model.ResourceKey;
import dev.firn.model.encoding.PublicForm;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.RefusedException;
import dev.firn.model.protocol.Shards;
import dev.firn.model.settings.GeneratorSettings;
import dev.firn.model.settings.Layout;
import dev.firn.model.settings.Settings;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.stream.Collectors;

/**
 * Issues IDs for the resources in a test's manifests, with the real granter and allocator. A resource's aliases share
 * its allocator.
 */
final class ManifestIssuer implements LocalIssuer {
    private static final int MAX_NAMES_LISTED = 16;

    private record Served(Settings settings, PublicForm form, BlockingAllocator allocator) {}

    private final Map<String, Served> byName = new LinkedHashMap<>();

    ManifestIssuer(Catalog catalog) {
        Granter granter = granter(catalog);
        Map<ResourceKey, Served> served = new HashMap<>();
        for (Manifest.Resource resource : catalog.resources()) {
            served.put(
                    resource.key(),
                    new Served(
                            resource.settings(),
                            TestSubstitutes.form(resource, catalog),
                            new BlockingAllocator(resource.key(), granter, Clock.SYSTEM)));
        }
        catalog.bindings().byName().forEach((name, key) -> byName.put(name, Objects.requireNonNull(served.get(key))));
    }

    @Override
    public long nextRawId(String name) {
        return next(name, OptionalLong.empty());
    }

    @Override
    public long nextRawIdInShard(String name, long shard) {
        return next(name, OptionalLong.of(shard));
    }

    @Override
    public Settings settings(String name) {
        return find(name).settings;
    }

    @Override
    public PublicForm form(String name) {
        return find(name).form;
    }

    @Override
    public SidecarStatus status() {
        Map<String, SidecarStatus.Name> names = new LinkedHashMap<>();
        byName.forEach((name, served) -> names.put(name, served.allocator.status(served.settings.kind())));
        return new SidecarStatus(names, TestSubstitutes.CLOCK_HEALTH.state().name());
    }

    private long next(String name, OptionalLong shard) {
        Served served = find(name);
        Optional<Layout> sharded = served.settings instanceof GeneratorSettings generator
                ? Optional.of(generator.layout()).filter(Layout::hasShards)
                : Optional.empty();
        Shards.mismatch(name, sharded.isPresent(), shard.isPresent()).ifPresent(refusal -> {
            throw new RefusedException(refusal);
        });
        long id = served.allocator.next();
        return sharded.map(layout -> layout.inShard(id, shard.getAsLong())).orElse(id);
    }

    private Served find(String name) {
        Served served = byName.get(name);
        if (served == null) {
            String some = byName.keySet().stream()
                    .limit(MAX_NAMES_LISTED)
                    .collect(Collectors.joining(", ", "", byName.size() > MAX_NAMES_LISTED ? ", ..." : ""));
            throw new RefusedException(Reason.UnknownName.because(
                    "The manifests have no name \"%s\". Use one of %s, or declare it.".formatted(name, some)));
        }
        return served;
    }

    private static Granter granter(Catalog catalog) {
        Store store = new InMemoryStore();
        LedgerManager ledgers = new LedgerManager(
                store,
                new ManifestDeclarations(catalog.resources().stream()
                        .map(TestSubstitutes::withoutExternalParts)
                        .toList()),
                new LocalClusterContext(Map.of()),
                System::currentTimeMillis,
                HeartbeatPolicy.LOCAL,
                new RewindDetector(Map.of()),
                (resource, before, after) -> {});
        // The only holder is in this process, so the key that signs its receipts need not be secret.
        GrantSources sources =
                new GrantSources(catalog, new UnusedSqlRows(), new ReceiptSigner(() -> "firn-test".getBytes(UTF_8)));
        return new Granter(
                store, ledgers, sources, System::currentTimeMillis, Clock.SYSTEM, new Random(), Runnable::run);
    }
}
