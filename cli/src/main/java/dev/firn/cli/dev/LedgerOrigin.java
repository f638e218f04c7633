package dev.firn.cli.dev;

/** What the folder shows about the history of a resource's ledger file. */
enum LedgerOrigin {
    /** There is no file, and no sign of an earlier one. */
    New,
    /** The file is the last one that was written in this folder. */
    Sealed,
    /** A release without seals wrote the file, and nothing shows a later one. */
    Unsealed,
    /** The file was copied or restored, so a later version may have granted more. */
    Copied,
    /** There was a file, and it is gone. */
    Deleted,
    /**
     * There is no file, but the folder was copied or restored, so one may have been created after the copy was made.
     */
    Missing;

    /** Whether more may have been granted than the folder shows. */
    boolean mayHaveLostHistory() {
        return this == Copied || this == Deleted || this == Missing;
    }
}
