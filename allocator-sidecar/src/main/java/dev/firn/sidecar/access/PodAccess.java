package dev.firn.sidecar.access;

import dev.firn.issuer.AllocatorRegistry;
import dev.firn.issuer.allocator.DrawResult;
import dev.firn.issuer.queue.Caller;
import dev.firn.issuer.queue.RequestQueue;
import dev.firn.model.protocol.Refusal;
import dev.firn.sidecar.net.HeapBudget;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The access of a sidecar's callers, who may draw all that their pod may. One instance serves every connection. */
public record PodAccess(AllocatorRegistry registry, HeapBudget heap) implements Access {
    @Override
    public boolean takesKeys() {
        return false;
    }

    @Override
    public void presentKey(@Nullable String secret) {}

    @Override
    public void requireAccepted() {}

    @Override
    public boolean mayDraw(String name) {
        return true;
    }

    @Override
    public @Nullable RequestQueue known(String name) {
        return registry.known(name);
    }

    @Override
    public void find(String name, Consumer<RequestQueue> onFound, Consumer<Refusal> onRefusal) {
        registry.find(name, onFound, onRefusal);
    }

    @Override
    public DrawResult.@Nullable Run drawAtOnce(RequestQueue queue, int count, OptionalLong shard) {
        return queue.drawAtOnce(count, shard);
    }

    @Override
    public void submit(RequestQueue queue, int count, Caller caller) {
        queue.submit(count, caller);
    }

    @Override
    public void submitUpTo(RequestQueue queue, int maxCount, Caller caller) {
        queue.submitUpTo(maxCount, caller);
    }

    @Override
    public void submitForOneRun(RequestQueue queue, int maxCount, Caller caller) {
        queue.submitForOneRun(maxCount, caller);
    }

    @Override
    public void awaitFirstGrant(RequestQueue queue, Caller caller) {
        queue.awaitFirstGrant(caller);
    }

    @Override
    public void countGenerated(int count) {}

    @Override
    public void close() {}
}
