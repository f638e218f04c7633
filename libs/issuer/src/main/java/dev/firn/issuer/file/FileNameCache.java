package dev.firn.issuer.file;

import static java.lang.System.Logger.Level.WARNING;

import dev.firn.issuer.NameCache;
import dev.firn.model.Bindings;
import dev.firn.model.ResourceKey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;

/** Keeps looked-up names in a file beside the checkpoints. */
public record FileNameCache(Path folder) implements NameCache {
    private static final System.Logger LOG = System.getLogger(FileNameCache.class.getName());

    /** These names have no dot, so they cannot be a resource's file. */
    private static final String NAMES = "names";

    private static final String DRAFT = "names-draft";

    @Override
    public Map<String, ResourceKey> load() {
        try {
            return Bindings.parse(Files.readString(folder.resolve(NAMES)), "default")
                    .byName();
        } catch (NoSuchFileException none) {
            return Map.of();
        } catch (IOException | IllegalArgumentException damaged) {
            LOG.log(WARNING, "Cannot read the names that were learnt, which will be looked up again: " + damaged);
            return Map.of();
        }
    }

    @Override
    public void save(Map<String, ResourceKey> names) {
        try {
            Path draft = Files.writeString(folder.resolve(DRAFT), new Bindings(names, false).format());
            Files.move(draft, folder.resolve(NAMES), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException failure) {
            LOG.log(WARNING, "Cannot keep the names that were learnt: " + failure);
        }
    }
}
