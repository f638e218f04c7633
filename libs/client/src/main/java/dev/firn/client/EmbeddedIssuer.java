package dev.firn.client;

import dev.firn.model.encoding.PublicForm;
import dev.firn.model.settings.Layout;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;

/**
 * The issuer in the application's own JVM. It is public only for {@code firn-embedded}, and may change in any release. It must
 * be thread-safe. A result fails with {@link dev.firn.model.protocol.RefusedException}, and cancelling one withdraws its request.
 */
public interface EmbeddedIssuer extends AutoCloseable {
    /** The service that {@code firn-embedded} provides. */
    interface Provider {
        /** Starts the issuer, or throws {@link IllegalArgumentException} with the cause and the remedy. */
        EmbeddedIssuer open(Map<String, String> environment);
    }

    /**
     * What a resource's first grant says of its IDs.
     *
     * @param layout the generator's layout, or empty for a pool
     */
    record Description(PublicForm form, Optional<Layout> layout) {}

    /**
     * Rising raw IDs.
     *
     * @param validForMs for a dated pool, how much longer they have the right date
     */
    record Drawn(List<Run> runs, OptionalLong validForMs) {}

    /** Draws from 1 to {@code maxCount} raw IDs, each above all that were drawn before. */
    CompletableFuture<Drawn> draw(String name, int maxCount, OptionalLong shard);

    CompletableFuture<Description> describe(String name);

    CompletableFuture<SidecarStatus> status();

    /** Gives up this use of the issuer. The last one stops it, and waits until its workerIds are released. */
    @Override
    void close();
}
