package dev.firn.embedded;

import static java.util.Objects.requireNonNullElseGet;

import dev.firn.client.EmbeddedIssuer;
import dev.firn.client.SidecarStatus;
import java.util.HashSet;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Lets all the clients of a JVM share one {@link EmbeddedHolder}, so that the process has one workerId of each generator. The
 * holder stops when its last client is closed, or else at the end of the JVM's shutdown.
 */
public final class SharedHolder implements EmbeddedIssuer.Provider {
    private record Running(EmbeddedHolder holder, Thread shutdownHook, Set<Object> clients) {}

    private static final Lock LOCK = new ReentrantLock();
    private static @Nullable Running running;

    @Override
    public EmbeddedIssuer open(Map<String, String> environment) {
        LOCK.lock();
        try {
            running = requireNonNullElseGet(running, () -> start(environment));
            Client client = new Client(running.holder);
            running.clients.add(client);
            return client;
        } finally {
            LOCK.unlock();
        }
    }

    private static Running start(Map<String, String> environment) {
        EmbeddedHolder holder = new EmbeddedHolder(environment);
        Thread hook = new LastShutdownHook(holder::prepareToStop, () -> leave(Set::clear));
        unlessShuttingDown(() -> Runtime.getRuntime().addShutdownHook(hook));
        holder.start();
        return new Running(holder, hook, new HashSet<>());
    }

    /** Removes some clients, and stops the holder if none is left. */
    private static void leave(Consumer<Set<Object>> removal) {
        LOCK.lock();
        try {
            Running left = running;
            if (left != null) {
                removal.accept(left.clients);
                if (left.clients.isEmpty()) {
                    running = null;
                    left.holder.close();
                    unlessShuttingDown(() -> Runtime.getRuntime().removeShutdownHook(left.shutdownHook));
                }
            }
        } finally {
            LOCK.unlock();
        }
    }

    private static void unlessShuttingDown(Runnable changeOfHooks) {
        try {
            changeOfHooks.run();
        } catch (IllegalStateException shuttingDown) {
            // The hooks are fixed by now. A workerId that is never released comes free when its lease ends.
        }
    }

    private static final class Client implements EmbeddedIssuer {
        private final EmbeddedHolder holder;

        Client(EmbeddedHolder holder) {
            this.holder = holder;
        }

        @Override
        public CompletableFuture<EmbeddedIssuer.Drawn> draw(String name, int maxCount, OptionalLong shard) {
            return holder.draw(name, maxCount, shard);
        }

        @Override
        public CompletableFuture<Description> describe(String name) {
            return holder.describe(name);
        }

        @Override
        public CompletableFuture<SidecarStatus> status() {
            return holder.status();
        }

        @Override
        public void close() {
            leave(clients -> clients.remove(this));
        }
    }
}
