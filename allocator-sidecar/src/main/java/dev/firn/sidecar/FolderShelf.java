package dev.firn.sidecar;

import dev.firn.core.Bindings;
import dev.firn.core.ResourceKey;
import dev.firn.core.protocol.Reason;
import dev.firn.core.protocol.RefusedException;
import dev.firn.sidecar.dispense.Dispenser;
import dev.firn.sidecar.dispense.Shelf;
import dev.firn.sidecar.log.Log;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.function.Function;

/** Keeps learnt names beside the checkpoints, so that a restart during an outage still knows them. */
record FolderShelf(Path folder, Function<ResourceKey, Dispenser> dispensers, Log log) implements Shelf {
    /** These hold no dot, so they are no resource's files. */
    private static final String NAMES = "names";

    private static final String DRAFT = "names-draft";

    @Override
    public Dispenser open(ResourceKey resource) {
        try {
            return dispensers.apply(resource);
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
