package dev.firn.simulation;

/** What can go wrong. */
enum Fault {
    // Each message or store call may meet these.
    MessageLost,
    MessageLate,
    MessageRepeated,
    ReadFailed,

    /** A cached list shows the Leases as this replica last saw them, however long ago. */
    ListOutdated,
    WriteLost,
    WriteUnacknowledged,
    WriteLate,
    /** It lands after a restore, at the first moment when its version matches again. */
    WriteStuckUntilRestore,
    /** While a replica is about to create a Lease, another creates and grants it, and someone deletes it. */
    LeaseCameAndWent,
    DatabaseReplyLost,
    /** A pod keeps its receipt to itself. Receipts must not be all that keeps IDs unique. */
    ReceiptWithheld,
    TaskPaused,

    // These strike at random times.
    SidecarCrashed,
    SidecarRestartedCleanly,
    CheckpointLost,
    CheckpointVolumeFull,
    /** Both JVMs of an embedded pod restart, and each resumes from the checkpoint of the other. */
    CheckpointsSwapped,
    NodeRebooted,
    PodReplaced,
    PodKilled,
    PodPaused,
    PodCutOff,
    NodeClockStepped,
    NodeClockDrifted,
    NodeSuspended,
    ReplicaCrashed,
    ReplicaPaused,
    ReplicaClockStepped,
    ReplicaClockDrifted,
    ReplicaSuspended,
    OperatorDown,
    ApiServerDown,
    ControlPlaneClockStepped,
    LeaseDeleted,
    AllLeasesDeleted,
    LeaseRecreatedFromBackup,
    LedgerDeleted,
    ResourceDeleted,
    CrdsDeleted,
    RebuiltFromGit,
    /** Etcd goes back to before a generator existed, and Git applies it again while its pods still run. */
    RestoredToBeforeResource,
    NameMoved,
    RowLeft,
    SpecEdited,
    FrozenSettingEdited,
    EtcdRestored,
    /** A replica stops at a write, and goes on just after the store is restored to how it was then. */
    ReplicaPausedAcrossRestore,
    RecreatedFromBackup,

    // One of these is staged once all is calm.
    OperatorDownAlone,
    EtcdSwappedQuickly,
    StartRaised,
    OrderingMadeGlobal,
    OrderingLeaseHolderKilled,
    OrderingLeaseHolderStopped,

    // These are counted as they happen.
    SpecChangeUndone,
    StartConfirmed,
    RequestForwarded,
    SecondJvmStarted,
    VersionsReused,
    SnapshotRestoredAgain,
    WriteLandedAfterRestore,
    RaceLost;

    boolean isPerCall() {
        return compareTo(TaskPaused) <= 0;
    }

    boolean isTimed() {
        return !isPerCall() && compareTo(RecreatedFromBackup) <= 0;
    }
}
