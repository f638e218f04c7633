package dev.firn.operator.cache;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.informers.cache.ItemStore;
import java.util.stream.Stream;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * An informer's store that also passes each object to a listener.
 *
 * <p>An event handler would not do. It runs later, so the cache could be incomplete when the informer reports that it
 * has synced. It also misses an object whose resourceVersion is unchanged, and a restored etcd reuses versions.
 */
final class ForwardingItemStore<T extends HasMetadata> implements ItemStore<T> {
    private static final Logger LOG = Logger.getLogger(ForwardingItemStore.class);

    @FunctionalInterface
    interface Listener<T> {
        /** Takes a new, changed or deleted object. A deleted one may have nothing left but its identity. */
        void accept(T object, boolean exists);
    }

    private final ItemStore<T> delegate;
    private final Listener<T> listener;

    ForwardingItemStore(ItemStore<T> delegate, Listener<T> listener) {
        this.delegate = delegate;
        this.listener = listener;
    }

    @Override
    public @Nullable T put(String key, T object) {
        forward(object, true);
        return delegate.put(key, object);
    }

    @Override
    public @Nullable T remove(String key) {
        T object = delegate.remove(key);
        if (object != null) {
            forward(object, false);
        }
        return object;
    }

    @Override
    public String getKey(T object) {
        return delegate.getKey(object);
    }

    @Override
    public @Nullable T get(String key) {
        return delegate.get(key);
    }

    @Override
    public Stream<String> keySet() {
        return delegate.keySet();
    }

    @Override
    public Stream<T> values() {
        return delegate.values();
    }

    @Override
    public int size() {
        return delegate.size();
    }

    @Override
    public boolean isFullState() {
        return delegate.isFullState();
    }

    /** One object that Firn cannot use must not stop the informer, and with it every other object of its kind. */
    private void forward(T object, boolean exists) {
        try {
            listener.accept(object, exists);
        } catch (RuntimeException malformed) {
            LOG.warnf(
                    "Ignoring %s %s: %s", object.getKind(), object.getMetadata().getName(), malformed);
        }
    }
}
