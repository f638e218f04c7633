package dev.firn.cli.dev;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.firn.cli.common.UserException;
import dev.firn.crds.IdLedger;
import dev.firn.crds.Leases;
import dev.firn.granter.store.ConflictException;
import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.Store;
import dev.firn.granter.store.StoreException;
import dev.firn.granter.store.Stored;
import dev.firn.granter.store.WorkerLease;
import dev.firn.model.ResourceKey;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Store} in a locked folder. A resource's ledger and Leases share one file, so they are replaced together, and
 * a write returns only once it is on disk.
 *
 * <p>If {@link LedgerSeals} shows that a ledger file is a copy, the ledger is read under a new UID. The granter then
 * treats it as it treats a ledger that was restored into a cluster from a backup.
 */
final class FileStore implements Store, AutoCloseable {
    static final String SEALS = "seals";

    private static final int FORMAT = 1;

    /** The ledger's annotation that refers to its seal. A reader of format 1 that knows no seals ignores it. */
    private static final String SEAL = "firn.dev/seal";

    private static final KubernetesSerialization JSON = new KubernetesSerialization();

    /** The content of one file: the same objects that a cluster would hold. Every later release must read this form. */
    record Contents(int format, @Nullable IdLedger ledger, List<Lease> leases) {}

    private record Loaded(Contents contents, LedgerOrigin origin) {}

    private final Path dir;
    private final FileChannel lock;
    private final String copyUidSalt = UUID.randomUUID().toString();
    private final Map<ResourceKey, Contents> staged = new LinkedHashMap<>();
    private boolean staging;

    private FileStore(Path dir, FileChannel lock) {
        this.dir = dir;
        this.lock = lock;
    }

    /** Locks the folder. Throws {@link UserException} if it is in use or cannot be written. */
    static FileStore open(Path dir) {
        try {
            Files.createDirectories(dir.resolve("ledgers"));
            FileChannel lock =
                    FileChannel.open(dir.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (lock.tryLock() == null) {
                lock.close();
                throw new UserException(dir + " is in use by another firn dev: stop that one, or choose another --dir");
            }
            DurableFiles.sync(dir);
            return new FileStore(dir, lock);
        } catch (IOException failure) {
            throw new UserException(
                    "--dir " + dir + " cannot be used (" + failure + "): choose a folder that you can write");
        }
    }

    /** Returns the resources that have a ledger file, whether or not a manifest declares them. */
    synchronized List<ResourceKey> resources() {
        try (Stream<Path> files = Files.list(dir.resolve("ledgers"))) {
            return files.map(file -> String.valueOf(file.getFileName()).split("[.]", -1))
                    .filter(parts -> parts.length == 3
                            && ResourceKey.isLabel(parts[0])
                            && ResourceKey.isLabel(parts[1])
                            && parts[2].equals("json"))
                    .map(parts -> new ResourceKey(parts[0], parts[1]))
                    .toList();
        } catch (IOException failure) {
            throw new StoreException(
                    "cannot read " + dir + " (" + failure + "): let this user read and write it", failure);
        }
    }

    /** Returns the origin of the file on disk, ignoring staged writes. */
    synchronized LedgerOrigin origin(ResourceKey resource) {
        return load(resource).origin;
    }

    /** Keeps writes in memory until {@link #commit}. Nothing may be granted in between. */
    synchronized void stage() {
        staging = true;
    }

    /**
     * Writes the staged changes in the order of staging, with one atomic write for each resource. It also seals the
     * given resources' files that have no seal yet.
     */
    synchronized void commit(List<ResourceKey> resources) {
        for (ResourceKey resource : resources) {
            if (origin(resource) == LedgerOrigin.Unsealed) {
                staged.put(resource, read(resource));
            }
        }
        staging = false;
        staged.forEach(this::write);
        staged.clear();
    }

    /** Forgets the staged changes. */
    synchronized void rollBack() {
        staging = false;
        staged.clear();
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
        Contents pending = staged.get(resource);
        return pending == null ? load(resource).contents : pending;
    }

    /**
     * Reads the file and checks its seal. Every read checks, since a backup can be restored while this process runs.
     */
    private Loaded load(ResourceKey resource) {
        Contents contents = parse(resource);
        IdLedger ledger = contents.ledger;
        LedgerSeals seals = seals(resource);
        try {
            if (ledger == null) {
                return new Loaded(contents, seals.hasSealedALedger() ? LedgerOrigin.Deleted : LedgerOrigin.New);
            }
            String seal = ledger.getMetadata().getAnnotations().remove(SEAL);
            if (seal == null ? seals.areAllBefore(ledger.stored()) : seals.isIntact(seal)) {
                return new Loaded(contents, seal == null ? LedgerOrigin.Unsealed : LedgerOrigin.Sealed);
            }
            String seed = copyUidSalt + ledger.getMetadata().getUid();
            ledger.getMetadata()
                    .setUid(UUID.nameUUIDFromBytes(seed.getBytes(UTF_8)).toString());
            return new Loaded(contents, LedgerOrigin.Copied);
        } catch (IOException failure) {
            throw new StoreException(
                    "cannot read " + seals.folder() + " (" + failure + "): let this user read and write it", failure);
        }
    }

    private Contents parse(ResourceKey resource) {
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
        if (staging) {
            staged.put(resource, contents);
            return;
        }
        Path file = file(resource);
        IdLedger ledger = contents.ledger;
        try {
            if (ledger == null) {
                DurableFiles.replace(file, JSON.asJson(contents));
            } else {
                seals(resource).seal(ledger.stored(), reference -> {
                    ledger.setMetadata(ledger.getMetadata()
                            .edit()
                            .addToAnnotations(SEAL, reference)
                            .build());
                    DurableFiles.replace(file, JSON.asJson(contents));
                });
            }
        } catch (IOException failure) {
            throw new StoreException("cannot write " + file + " (" + failure + ")", failure);
        }
    }

    private Path file(ResourceKey resource) {
        return dir.resolve("ledgers").resolve(resource.ledgerName() + ".json");
    }

    private LedgerSeals seals(ResourceKey resource) {
        return new LedgerSeals(dir.resolve(SEALS).resolve(resource.ledgerName()));
    }
}
