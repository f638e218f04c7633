package dev.firn.sidecar;

import dev.firn.model.Bindings;
import dev.firn.model.ResourceKey;
import dev.firn.model.protocol.Reason;
import dev.firn.model.protocol.RefusedException;
import dev.firn.sidecar.dispense.NameCache;
import dev.firn.sidecar.dispense.RequestQueue;
import dev.firn.sidecar.log.Log;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.function.Function;

/** Keeps learnt names beside the checkpoints, so that a restart during an outage still knows them. */
record FileNameCache(Path folder, Function<ResourceKey, RequestQueue> queues, Log log) implements NameCache {
    /** These hold no dot, so they are no resource's files. */
    private static final String NAMES = "names";

    private static final String DRAFT = "names-draft";

    @Override
    public RequestQueue open(ResourceKey resource) {
        try {
            return queues.apply(resource);
        } catch (StartException unusable) {
            throw new RefusedException(Reason.CheckpointFailed.because(String.valueOf(unusable.getMessage())));
        }
    }

    @Override
    public Map<String, ResourceKey> learnt() {
        try {
            return Bindings.parse(Files.readString(folder.resolve(NAMES)), "default")
                    .byName();
        } catch (NoSuchFileException none) {
            return Map.of();
        } catch (IOException | IllegalArgumentException damaged) {
            log.warn("Cannot read the names that were learnt, which will be looked up again: " + damaged);
            return Map.of();
        }
    }

    @Override
    public void keep(Map<String, ResourceKey> learnt) {
        try {
            Path draft = Files.writeString(folder.resolve(DRAFT), new Bindings(learnt, false).format());
            Files.move(draft, folder.resolve(NAMES), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException failure) {
            log.warn("Cannot keep the names that were learnt: " + failure);
        }
    }
}
