package dev.firn.cli.dev;

import static java.util.Objects.requireNonNull;

import dev.firn.cli.UserException;
import dev.firn.core.ResourceKey;
import dev.firn.core.store.ConflictException;
import dev.firn.core.store.Ledger;
import dev.firn.core.store.Store;
import dev.firn.core.store.StoreException;
import dev.firn.core.store.Stored;
import dev.firn.core.store.WorkerLease;
import dev.firn.crds.IdLedger;
import dev.firn.crds.Leases;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Store} in a locked folder. A resource's ledger and Leases share one file, so they are replaced together, and
 * a write returns only once it is on disk.
 */
final class FileStore implements Store, AutoCloseable {
    private static final int FORMAT = 1;
    private static final KubernetesSerialization JSON = new KubernetesSerialization();

    /** A file holds the same objects as a cluster would. Every later release must read this form. */
    record Contents(int format, @Nullable IdLedger ledger, List<Lease> leases) {}

    private final Path ledgers;
    private final FileChannel lock;

    private FileStore(Path ledgers, FileChannel lock) {
        this.ledgers = ledgers;
        this.lock = lock;
    }

    /** Throws {@link UserException} if the folder is in use or cannot be written. */
    static FileStore open(Path dir) {
        try {
            Path ledgers = Files.createDirectories(dir.resolve("ledgers"));
            FileChannel lock =
                    FileChannel.open(dir.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (lock.tryLock() == null) {
                lock.close();
                throw new UserException(dir + " is in use by another firn dev: stop that one, or choose another --dir");
            }
            sync(dir);
            return new FileStore(ledgers, lock);
        } catch (IOException failure) {
            throw new UserException(
                    "--dir " + dir + " cannot be used (" + failure + "): choose a folder that you can write");
        }
    }

    @Override
    public synchronized Optional<Stored<Ledger>> ledger(ResourceKey resource) {
        return Optional.ofNullable(read(resource).ledger).map(IdLedger::stored);
    }

    @Override
    public synchronized Stored<Ledger> createLedger(ResourceKey resource, Ledger ledger) {
        return putLedger(resource, Optional.empty(), ledger);
    }

    @Override
    public synchronized Stored<Ledger> updateLedger(ResourceKey resource, Stored<Ledger> read, Ledger next) {
        return putLedger(resource, Optional.of(read), next);
    }

    @Override
    public synchronized List<Stored<WorkerLease>> leases(ResourceKey resource) {
        return read(resource).leases.stream().map(Leases::stored).toList();
    }

    @Override
    public synchronized Optional<Stored<WorkerLease>> lease(ResourceKey resource, int workerId) {
        return leases(resource).stream()
                .filter(lease -> lease.value().workerId() == workerId)
                .findFirst();
    }

    @Override
    public synchronized Stored<WorkerLease> createLease(ResourceKey resource, WorkerLease lease) {
        return putLease(resource, Optional.empty(), lease);
    }

    @Override
    public synchronized Stored<WorkerLease> updateLease(
            ResourceKey resource, Stored<WorkerLease> read, WorkerLease next) {
        return putLease(resource, Optional.of(read), next);
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }

    private Stored<Ledger> putLedger(ResourceKey resource, Optional<Stored<Ledger>> expected, Ledger next) {
        Stored<Ledger> stored = successor(resource, ledger(resource), expected, next);
        write(resource, new Contents(FORMAT, IdLedger.of(resource, stored), read(resource).leases));
        return stored;
    }

    private Stored<WorkerLease> putLease(
            ResourceKey resource, Optional<Stored<WorkerLease>> expected, WorkerLease next) {
        Stored<WorkerLease> stored = successor(resource, lease(resource, next.workerId()), expected, next);
        Lease object = Leases.of(resource, next);
        object.getMetadata().setUid(stored.uid());
        object.getMetadata().setResourceVersion(stored.version());
        Contents contents = read(resource);
        List<Lease> leases = new ArrayList<>(contents.leases);
        leases.removeIf(lease ->
                lease.getMetadata().getName().equals(object.getMetadata().getName()));
        leases.add(object);
        write(resource, new Contents(FORMAT, contents.ledger, leases));
        return stored;
    }

    private static <T> Stored<T> successor(
            ResourceKey resource, Optional<Stored<T>> current, Optional<Stored<T>> expected, T next) {
        if (!current.equals(expected)) {
            throw new ConflictException(resource.toString());
        }
        return current.map(it -> new Stored<>(it.uid(), Long.toString(Long.parseLong(it.version()) + 1), next))
                .orElseGet(() -> new Stored<>(UUID.randomUUID().toString(), "1", next));
    }

    private Contents read(ResourceKey resource) {
        Path file = file(resource);
        Contents contents;
        try {
            contents = JSON.unmarshal(Files.readString(file), Contents.class);
            requireNonNull(contents.leases).forEach(Leases::stored);
            Optional.ofNullable(contents.ledger).ifPresent(IdLedger::stored);
        } catch (NoSuchFileException none) {
            return new Contents(FORMAT, null, List.of());
        } catch (IOException | RuntimeException damaged) {
            throw new StoreException(
                    file
                            + " is damaged or unreadable, so what was issued is unknown: start afresh with another --dir, and for a pool set spec.start above every ID in use",
                    damaged);
        }
        if (contents.format != FORMAT) {
            throw new StoreException(
                    file + " is in format " + contents.format + ": use the firn that wrote it, or a later one", null);
        }
        return contents;
    }

    private void write(ResourceKey resource, Contents contents) {
        Path file = file(resource);
        Path draft = file.resolveSibling(file.getFileName() + ".new");
        try {
            Files.writeString(draft, JSON.asJson(contents));
            sync(draft);
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            sync(ledgers);
        } catch (IOException failure) {
            throw new StoreException("cannot write " + file + " (" + failure + ")", failure);
        }
    }

    private Path file(ResourceKey resource) {
        return ledgers.resolve(resource.ledgerName() + ".json");
    }

    private static void sync(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            channel.force(true);
        }
    }
}
