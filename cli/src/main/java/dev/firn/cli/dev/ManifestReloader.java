package dev.firn.cli.dev;

import dev.firn.cli.common.UserException;
import dev.firn.manifests.Catalog;
import dev.firn.manifests.ManifestException;
import dev.firn.manifests.ManifestLoader;
import dev.firn.model.Bindings;
import dev.firn.model.ResourceKey;
import dev.firn.sidecar.IdServer;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** Applies changed manifests to a running {@code firn dev}: all of them or, if one is wrong, none. */
final class ManifestReloader {
    private final LocalOperator operator;
    private final IdServer sidecar;
    private final Consumer<String> notices;

    /** The resource that each name meant last, including names that have been removed since. */
    private final Map<String, ResourceKey> everServed;

    private boolean stopped;

    ManifestReloader(Bindings served, LocalOperator operator, IdServer sidecar, Consumer<String> notices) {
        this.everServed = new HashMap<>(served.byName());
        this.operator = operator;
        this.sidecar = sidecar;
        this.notices = notices;
    }

    /** Reloads after each change, until the process ends. */
    void run(ManifestWatcher watcher) throws InterruptedException {
        while (true) {
            Thread.sleep(ManifestWatcher.POLL_PERIOD.toMillis());
            if (watcher.poll()) {
                reload(watcher);
            }
        }
    }

    /** Waits for a reload that is under way, so that no checkpoint is sealed before it has its new floor. */
    synchronized void stop() {
        stopped = true;
    }

    /** Throws {@link UserException} or {@link ManifestException}, with nothing changed, if it cannot be served. */
    void apply(Catalog catalog) {
        Bindings bindings = catalog.bindings();
        bindings.byName().forEach(this::requireSameNamespace);
        operator.reload(catalog, floors -> sidecar.rebind(bindings, floors), notices);
        everServed.putAll(bindings.byName());
        notices.accept("reloaded the manifests. Resources: %d. Names: %d."
                .formatted(catalog.resources().size(), bindings.byName().size()));
    }

    private synchronized void reload(ManifestWatcher watcher) {
        try {
            Catalog catalog = ManifestLoader.load(watcher.paths());
            if (!stopped && watcher.isUnchanged()) {
                apply(catalog);
            }
        } catch (ManifestException | UserException refused) {
            notices.accept("not reloaded, so the earlier manifests stay in force: " + refused.getMessage());
        } catch (RuntimeException halfChanged) {
            notices.accept("stopping, since a reload could not be finished: " + halfChanged);
            // No shutdown hook may seal the checkpoints. The next start then recovers as it does from a crash.
            Runtime.getRuntime().halt(1);
        }
    }

    /** A name continues above its earlier IDs only within a namespace, so elsewhere it would repeat them. */
    private void requireSameNamespace(String name, ResourceKey resource) {
        ResourceKey earlier = everServed.getOrDefault(name, resource);
        if (!earlier.namespace().equals(resource.namespace())) {
            throw new UserException(
                    "the name %s has meant %s, and %s could repeat its IDs: change metadata.namespace back, or choose another name"
                            .formatted(name, earlier, resource));
        }
    }
}
