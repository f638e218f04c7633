package dev.firn.cli.dev;

import dev.firn.granter.store.Stored;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Tells one resource's latest ledger file from a copy. Each write creates a new empty file, the seal, records the
 * seal's name and {@link FileIdentity} in the ledger, and then deletes the earlier seals. So a restored ledger refers
 * to a seal that is gone, or to one that was restored too and has another identity. A seal reaches the disk before the
 * ledger that refers to it, so a crash never leaves a ledger without its seal.
 *
 * @param folder holds this resource's seals, and a marker file named after the UID and version that were sealed last
 */
record LedgerSeals(Path folder) {
    private static final Pattern MARKER = Pattern.compile("sealed_(.+)_([0-9]{1,18})");
    private static final Pattern REFERENCE = Pattern.compile("([0-9a-f-]{36}) (.+)");

    /** Writes a ledger file that holds the reference to its seal. */
    @FunctionalInterface
    interface Writer {
        void write(String reference) throws IOException;
    }

    /**
     * Creates a seal, and has the ledger written. Nothing may be granted from the write until this returns, since the
     * earlier ledger stays valid until then.
     */
    void seal(Stored<?> ledger, Writer writer) throws IOException {
        DurableFiles.createFolder(folder);
        Path seal = folder.resolve(UUID.randomUUID().toString());
        DurableFiles.empty(seal);
        writer.write(
                seal.getFileName() + " " + FileIdentity.of(seal).orElseThrow().format());
        Path marker = Files.write(folder.resolve("sealed_" + ledger.uid() + "_" + ledger.version()), new byte[0]);
        for (Path file : files()) {
            if (!file.equals(seal) && !file.equals(marker)) {
                Files.delete(file);
            }
        }
        DurableFiles.sync(folder);
    }

    /** Whether the seal that a ledger file refers to is still the original file. */
    boolean isIntact(String reference) throws IOException {
        Matcher parts = REFERENCE.matcher(reference);
        return parts.matches()
                && FileIdentity.of(folder.resolve(parts.group(1)))
                        .map(FileIdentity::format)
                        .equals(Optional.of(parts.group(2)));
    }

    /**
     * Whether every sealed version is older than this unsealed ledger, as when a release without seals went on using
     * the folder.
     */
    boolean areAllBefore(Stored<?> unsealed) throws IOException {
        return files().stream()
                .map(file -> MARKER.matcher(String.valueOf(file.getFileName())))
                .filter(Matcher::matches)
                .allMatch(marker -> marker.group(1).equals(unsealed.uid())
                        && Long.parseLong(marker.group(2)) < Long.parseLong(unsealed.version()));
    }

    /** Whether the resource has had a sealed ledger in this folder. */
    boolean hasSealedALedger() throws IOException {
        return files().stream()
                .anyMatch(file ->
                        MARKER.matcher(String.valueOf(file.getFileName())).matches());
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.toList();
        } catch (NoSuchFileException none) {
            return List.of();
        }
    }
}
