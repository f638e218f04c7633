package dev.firn.simulation.mutation;

import java.util.List;
import java.util.stream.Stream;

/** Each safety rule, broken by the smallest edit that breaks it. The names say what the broken code does. */
final class Mutants {
    private static final String SAME_VERSION = """
            Stored<T> current = objects.get(key);
            require(current != null && current.uid().equals(read.uid()), key);
            require(current.version().equals(read.version()), key);
            """;
    private static final String SCHEMA_RULES_ONLY = """
            require(value instanceof Ledger next && current.value() instanceof Ledger was && was.frozen()
                    ? next.heartbeatMs() >= was.heartbeatMs()
                            && next.allocation().highWaterMark() >= was.allocation().highWaterMark()
                    : read.equals(current) || value instanceof Ledger, key);
            """;

    private static final String CREATE_AFTER_DECIDING = """
            Stored<WorkerLease> read =
                    write.read.uid().equals("absent") ? store.createLease(resource, write.read.value()) : write.read;
            WorkerLease next =
                    new WorkerLease(read.uid(), write.next.holder(), write.next.window(), write.next.writtenAtMs());
            return Optional.of(store.updateLease(resource, read, next).value());
            """;

    private static final List<Mutant> WORKER_RULES = List.of(
            Mutant.of(
                    "sends-unwritten-grant",
                    "grant.WorkerGranter",
                    "return Optional.empty(); // Its claim stays open.",
                    "return Optional.of(write.next);"),
            Mutant.of(
                    "starts-below-ceiling",
                    "grant.WorkerRules",
                    "return lease.value().window().ceilingMs();",
                    "return lease.value().window().floorMs();"),
            Mutant.of(
                    "ignores-floor",
                    "issue.SnowflakeIssuer",
                    "long tick = Math.max(wanted, window.firstTick(layout));",
                    "long tick = wanted;"),
            Mutant.of(
                    "keeps-old-worker-id",
                    "issue.SnowflakeIssuer",
                    "workerId = window.workerId();",
                    "workerId = Math.max(workerId, window.workerId());"),
            Mutant.of(
                            "takes-grant-of-old-token",
                            "issue.Supply",
                            "reply instanceof WorkerGrant grant && grant.token().equals(token)",
                            "reply instanceof WorkerGrant grant")
                    .alsoCaughtBy("issue.RestartTest#aReplyToAnEarlierAcquisitionIsRejected"),
            Mutant.of(
                    "releases-for-anyone",
                    "grant.WorkerGranter",
                    "if (WorkerRules.isHeldBy(lease, holder)) {",
                    "if (!WorkerLease.isBlank(lease)) {"),
            Mutant.of(
                    "releases-below-floor",
                    "grant.WorkerRules",
                    "Math.max(window.floorMs(), Math.min(unusedFromMs, window.ceilingMs()))",
                    "Math.min(unusedFromMs, window.ceilingMs())"),
            Mutant.of(
                    "releases-last-used-tick",
                    "issue.SnowflakeIssuer",
                    "layout.startMs(lastTick + 1)",
                    "layout.startMs(lastTick)"),
            Mutant.of(
                    "skips-tick-checkpoint",
                    "issue.SnowflakeIssuer",
                    "checkpoint.accept(new Saved(grant, earlier, tick, stampClock.state()));",
                    ""),
            Mutant.of("trusts-checkpoint-after-reboot", "issue.Supply", "&& it.bootId().equals(node.bootId())", ""),
            Mutant.of("trusts-damaged-checkpoint", "issue.Checkpoint", "in.readInt() == expected ?", "true ?"),
            Mutant.of(
                    "releases-with-open-checkpoint",
                    "issue.Supply",
                    "save(Optional.ofNullable(issuer).map(Issuer::progress)); return release;",
                    "return release;"),
            Mutant.of("reopens-closed-token", "issue.Supply", "saved.filter(it -> !it.closed())", "saved")
                    .alsoCaughtBy("issue.RestartTest#aReplyToAnEarlierAcquisitionIsRejected"),
            Mutant.of(
                            "forgets-last-tick-on-close",
                            "issue.SnowflakeIssuer",
                            "grant = withoutTicks(grant);",
                            "grant = withoutTicks(grant); long last = lastTick; lastTick = 0;")
                    .and("layout.startMs(lastTick + 1)", "layout.startMs(last + 1)")
                    .failingWith("Order"),
            Mutant.of("reads-other-checkpoint-version", "issue.Checkpoint", "|| version > VERSION", "")
                    .onlyCaughtBy("issue.CheckpointTest#anotherVersionIsNotRead", "Expecting an empty Optional"),
            Mutant.of(
                            "grants-by-creating-lease",
                            "grant.WorkerGranter",
                            "store.createLease(resource, WorkerLease.blank(workerId, nowMs))",
                            "new Stored<>(\"absent\", \"\", WorkerLease.blank(workerId, nowMs))")
                    .and(
                            "return Optional.of( store.updateLease(resource, write.read, write.next).value());",
                            CREATE_AFTER_DECIDING),
            Mutant.of(
                            "never-settles-lost-lease",
                            "grant.WorkerGranter",
                            "extended.isPresent() ? List.of() : choice.lost()",
                            "List.of()")
                    .failingWith("Progress"),
            Mutant.of(
                            "extends-late",
                            "issue.SnowflakeIssuer",
                            "grant.leaseDurationMs() / 10",
                            "grant.leaseDurationMs() / 2")
                    .failingWith("Outage"),
            Mutant.of("starts-deleted-lease-afresh", "grant.WorkerRules", "? allocation.horizonMs() : 0", "? 0 : 0"),
            Mutant.of(
                    "never-raises-horizon",
                    "grant.WorkerRules",
                    "if (lease.window().ceilingMs() > horizonMs) {",
                    "if (false) {"),
            Mutant.of("never-marks-worker-id", "grant.WorkerRules", "used.add(lease.workerId());", ""),
            Mutant.of(
                    "trusts-copied-lease",
                    "store.WorkerLease",
                    "!lease.value().recordedUid().equals(lease.uid())",
                    "lease.value().recordedUid().isEmpty()"),
            Mutant.of(
                            "reads-ledger-before-lease",
                            "grant.WorkerGranter",
                            "reopen(resource, first); WorkerRules rules",
                            "attempt == 1 ? first : reopen(resource, first); WorkerRules rules")
                    .alsoCaughtBy("grant.WorkerGrantTest#aLeaseThatCameAndWentDuringARoundIsAccountedFor"),
            Mutant.of(
                            "knows-holder-by-pod-alone",
                            "grant.WorkerRules",
                            "lease.value().holder().equals(Optional.of(holder))",
                            "lease.value().holder().map(Holder::pod).equals(Optional.of(holder.pod()))")
                    .failingWith("Eviction"),
            Mutant.of(
                    "ignores-ceiling",
                    "issue.SnowflakeIssuer",
                    "if (tick >= window.endTick(layout)) {",
                    "if (tick >= window.endTick(layout) + 10) {"),
            Mutant.of(
                            "takes-live-worker-id",
                            "store.WorkerLease",
                            "|| lease.value().window().ceilingMs() <= nowMs",
                            "|| true")
                    .failingWith("Eviction"),
            Mutant.of(
                            "grants-past-lease-duration",
                            "grant.WorkerRules",
                            "nowMs + settings.leaseDurationMs()",
                            "nowMs + 2 * settings.leaseDurationMs()")
                    .failingWith("Future"),
            Mutant.of(
                    "lowers-ceiling-on-extension",
                    "grant.WorkerRules",
                    "Math.max(was.ceilingMs(), ceilingMs())",
                    "Math.max(was.floorMs(), ceilingMs())"),
            Mutant.of("writes-by-skewed-clock", "ledger.CheckedClock", "if (skewMs > MAX_SKEW_MS) {", "if (false) {"));

    private static final List<Mutant> POOL_RULES = List.of(
            Mutant.of(
                    "serves-range-in-doubt",
                    "grant.RangeGranter",
                    "Notice notice = receipts.notice(resource, reserves ? ledgers.reserve(resource, open, plan.after()) : open);",
                    """
                    Notice notice;
                    try {
                        notice = receipts.notice(resource, reserves ? ledgers.reserve(resource, open, plan.after()) : open);
                    } catch (dev.firn.core.store.StoreException inDoubt) {
                        notice = Notice.NONE;
                    }
                    """),
            Mutant.of(
                            "fetches-only-when-empty",
                            "issue.RangeIssuer",
                            "return (demand.outruns(buffered(), bufferDurationMs)",
                            "return range == null || false && (demand.outruns(buffered(), bufferDurationMs)")
                    .and("(ranges.size() == 1 &&", "(false &&")
                    .failingWith("Outage"),
            Mutant.of(
                            "fills-up-with-late-ranges",
                            "issue.RangeIssuer",
                            "(asked ? MAX_RANGES : MAX_RANGES_UNASKED)",
                            "MAX_RANGES")
                    .onlyCaughtBy(
                            "issue.OutageTest#aBurstOfTinyLateRangesDoesNotKeepTheBufferShort", "OperatorUnavailable"),
            Mutant.of("grants-past-max", "grant.RangePlan", "Math.min(evenCredit, room.left)", "evenCredit")
                    .failingWith("Bounds"),
            Mutant.of(
                            "accepts-lower-range",
                            "issue.RangeIssuer",
                            "if (grant.range().first() <= highestAccepted) {",
                            "if (false) {")
                    .failingWith("Count"),
            Mutant.of(
                    "skips-range-checkpoint", "issue.RangeIssuer", "if (last > checkpointedThrough) {", "if (false) {"),
            Mutant.of(
                    "has-no-speed-limit",
                    "store.RangeAllocation",
                    "Math.max(0, usableLimit() - counter)",
                    "anHourAbove(counter, settings) - counter"),
            Mutant.of(
                    "starts-pool-at-zero",
                    "ledger.Adoption",
                    "long line = RangeAllocation.dateLineAt(pool, atMs);",
                    "long line = 0;"),
            Mutant.of("lets-date-line-slow", "ledger.FrozenSettings", "&& is.maxRate() < wasMaxRate", "&& false")
                    .failingWith("Frozen")
                    .alsoCaughtBy("ledger.LostHistoryTest#aPoolWithoutAStartKeepsItsDateLineWhenItsMaxRateIsLowered"));

    private static final List<Mutant> LEDGER_RULES = List.of(
            Mutant.of(
                            "adopts-changed-layout",
                            "ledger.FrozenSettings",
                            "values.putAll(layoutValues(generator.layout()));",
                            "")
                    .failingWith("Frozen")
                    .alsoCaughtBy("ledger.HeldStateTest#aLaterEpochCannotBringUsedTicksRoundAgain"),
            Mutant.of("grants-while-held", "ledger.LedgerKeeper", "&& ledger.recoveryCause() == Ledger.Doubt.None", ""),
            Mutant.of(
                            "grants-from-blank-ledger",
                            "ledger.LedgerKeeper",
                            "return ledger.recordedUid().equals(open.stored.uid())",
                            "return ledger.isBlank() || ledger.recordedUid().equals(open.stored.uid())")
                    .failingWith("Schema"),
            Mutant.of(
                            "recovers-lost-ledger-as-new",
                            "ledger.LedgerPlanner",
                            "current.withAllocation(worstCase())",
                            "current")
                    .onlyCaughtBy("ledger.WidestMarkTest#aStampAloneShowsThatALedgerWasLost"),
            Mutant.of(
                            "forgets-lease-of-restored-spec",
                            "ledger.Recovery",
                            "UpperBound.of(ledger, clockMs).covers(declared)",
                            "true")
                    .onlyCaughtBy(
                            "ledger.LostHistoryTest#aLeaseShortenedWhileHeldDoesNotHideTheOneThatTheBackupDeclared"),
            Mutant.of(
                            "forgets-rate-of-restored-spec",
                            "ledger.Recovery",
                            "UpperBound.of(ledger, clockMs).covers(declared)",
                            "declared() instanceof PoolSettings || UpperBound.of(ledger, clockMs).covers(declared)")
                    .onlyCaughtBy("ledger.LostHistoryTest#aRateLoweredWhileHeldDoesNotHideTheOneThatTheBackupDeclared"),
            Mutant.of("forgets-credit-of-unused-pool", "ledger.Adoption", "limit = Math.max(limit, fullLimit);", "")
                    .onlyCaughtBy(
                            "ledger.LostHistoryTest#aRateRaisedBeforeTheFirstGrantIsCoveredByASnapshotOfTheUnusedLedger"),
            Mutant.of("spends-pool-unasked", "ledger.Recovery", "|| ranges.left() == 0", "|| ranges.left() >= 0")
                    .onlyCaughtBy(
                            "ledger.HeldStateTest#aRecoveryThatWouldSpendMuchOfAPoolWaitsForAChosenFloor",
                            "RecoveryTooCostly"),
            Mutant.of(
                            "ignores-stamp",
                            "ledger.LedgerPlanner",
                            ".filter(stamp -> !stamp.equals(uid()))",
                            ".filter(stamp -> false)")
                    .onlyCaughtBy("ledger.WidestMarkTest#aStampAloneShowsThatALedgerWasLost"),
            Mutant.of(
                            "trusts-copied-ledger",
                            "ledger.LedgerPlanner",
                            "if (copied || stampedByAnother",
                            "if (stampedByAnother")
                    .alsoCaughtBy("ledger.LostHistoryTest#aCopiedLedgerIsHeldEvenUnderAResourceFromGit"),
            Mutant.of(
                    "ignores-stale-heartbeat",
                    "ledger.History",
                    "return restorable && nowMs - ledger.heartbeatMs() > STALE_AFTER_MS;",
                    "return false;"),
            Mutant.of(
                            "forgets-what-it-saw",
                            "ledger.RewindDetector",
                            "return Optional.ofNullable(latest.get(resource));",
                            "return Optional.empty();")
                    .onlyCaughtBy("ledger.RestoreTest#aReplicaThatOutlivesARestoreNoticesEvenAYoungSnapshot"),
            Mutant.of("recovers-pool-to-old-limit", "store.UpperBound", "? ranges.lineAt(fromMs)", "? ranges.limit()"),
            Mutant.of(
                    "fences-at-now",
                    "store.UpperBound",
                    "long leaseMs = workers.settings().leaseDurationMs();",
                    "long leaseMs = 0;"),
            Mutant.of(
                            "recovers-without-margin",
                            "ledger.Recovery",
                            "return nowMs() + history.marginMs();",
                            "return nowMs();")
                    .and(".at(clockMs + history.marginMs())", ".at(clockMs)")
                    .alsoCaughtBy(
                            "ledger.LostHistoryTest#aSecondRestoreOfOneSnapshotCoversWhatTheFirstRecoveryAllowed"),
            Mutant.of(
                            "is-stale-only-at-3-minutes",
                            "ledger.History",
                            "STALE_AFTER_MS = 135_000",
                            "STALE_AFTER_MS = 180_000")
                    .failingWith("Overlap")
                    .alsoCaughtBy("ledger.LostHistoryTest#aSnapshotOfThreeMinutesIsNoticed"),
            Mutant.of(
                            "beats-in-one-step",
                            "ledger.History",
                            "isWithinStep(ledger, nowMs) ? nowMs : ledger.heartbeatMs() + HEARTBEAT_STEP_MS",
                            "nowMs")
                    .failingWith("Overlap")
                    .alsoCaughtBy("ledger.LostHistoryTest#aLateHeartbeatDoesNotMakeASnapshotLookCurrent"),
            Mutant.of(
                            "recovers-in-one-write",
                            "ledger.LedgerPlanner",
                            "return update(doubt(current))",
                            "return update(current.recoveryCause() == Ledger.Doubt.None && doubt(current).isAfterOutage() ? situation.recovery(LostHistory.doubt(doubt(current), Gap.Cause.Rewind, nowMs)).apply(Optional.empty()) : doubt(current))")
                    .alsoCaughtBy("ledger.LostHistoryTest#aLateRecoveryDoesNotMakeASnapshotLookCurrent"),
            Mutant.of(
                            "recovers-from-old-doubt",
                            "ledger.LedgerPlanner",
                            "if (!history.isWithinStep(current, nowMs)) {",
                            "if (false) {")
                    .onlyCaughtBy("ledger.LostHistoryTest#aLateRecoveryDoesNotMakeASnapshotInDoubtLookCurrent"),
            Mutant.of(
                            "sends-grant-unconfirmed",
                            "grant.WorkerGranter",
                            ".filter(lease -> lease.window().floorMs() >= allocation.fenceMs())",
                            "")
                    .onlyCaughtBy("ledger.LostHistoryTest#aWindowWrittenOntoASnapshotIsNotSent"),
            Mutant.of(
                            "sends-range-unconfirmed",
                            "ledger.LedgerKeeper",
                            "if (isStaleNow(written.value())) {",
                            "if (false) {")
                    .failingWith("Overlap")
                    .alsoCaughtBy("ledger.LostHistoryTest#aRangeWrittenOntoASnapshotIsNotSent"),
            Mutant.of(
                            "swaps-lease-by-version-alone",
                            "store.MemoryStore",
                            "require(read.equals(objects.get(key)), key);",
                            SAME_VERSION + "require(value instanceof WorkerLease || read.equals(current), key);")
                    .alsoCaughtBy("ledger.LostHistoryTest#aLateLeaseWriteDoesNotLandOnAVersionThatIsUsedAgain"),
            Mutant.of(
                            "swaps-ledger-by-version-alone",
                            "store.MemoryStore",
                            "require(read.equals(objects.get(key)), key);",
                            SAME_VERSION + SCHEMA_RULES_ONLY)
                    .onlyCaughtBy("ledger.LostHistoryTest#twoLateLedgerWritesDoNotChainOnAVersionThatIsUsedAgain"),
            Mutant.of(
                            "dates-recovered-limit-now",
                            "ledger.Recovery",
                            "limit, Math.max(boundAtMs(), ranges.limitAtMs()));",
                            "limit, nowMs());")
                    .alsoCaughtBy(
                            "ledger.LostHistoryTest#aSecondRestoreOfOneSnapshotCoversWhatTheFirstRecoveryAllowed"),
            Mutant.of("keeps-excess-credit", "ledger.Recovery", "counter - ranges.excessCredit()", "counter")
                    .onlyCaughtBy(
                            "ledger.LostHistoryTest#aLateWriteThatDropsCreditDoesNotHideWhatAnEarlierRecoveryAllowed"),
            Mutant.of(
                            "starts-pool-without-margin",
                            "ledger.Adoption",
                            "long atMs = nowMs + history.marginMs();",
                            "long atMs = nowMs;")
                    .onlyCaughtBy("ledger.LostHistoryTest#aRebuiltPoolStartsAboveWhatAFasterClockAllowed"),
            Mutant.of("fences-below-horizon", "ledger.Recovery", "copy.allocation().highWaterMark(),", "0,")
                    .failingWith("Schema")
                    .alsoCaughtBy("ledger.LostHistoryTest#theFenceCoversALeaseGrantedBeforeTheDurationWasShortened"),
            Mutant.of("ignores-orphan-leases", "ledger.LedgerPlanner", "|| evidence.orphanCeilingMs().isPresent()", "")
                    .onlyCaughtBy("ledger.LostHistoryTest#aRemainingLeaseShowsThatAnotherWasLostWithTheLedger"));

    private static final List<Mutant> START_RULES = List.of(
            Mutant.of("starts-unconfirmed", "ledger.SpecFollower", "&& !isConfirmedFor(unused, wanted)", "&& false")
                    .alsoCaughtBy(
                            "ledger.StartConfirmationTest#aPoolRebuiltFromGitWaitsAndThenGoesOnAboveWhatItIsTold"),
            Mutant.of(
                    "starts-below-confirmed-id",
                    "ledger.SpecFollower",
                    "next = skipTo(ledger, above);",
                    "next = raiseFloor(ledger, above);"),
            Mutant.of(
                            "takes-copied-confirmation",
                            "store.Declaration",
                            ".filter(it -> it.resourceUid().equals(uid))",
                            "")
                    .onlyCaughtBy("ledger.StartConfirmationTest#aConfirmationCopiedFromAnotherClusterConfirmsNothing"),
            Mutant.of("takes-restored-confirmation", "ledger.LedgerPlanner", ".or(this::dismissOldConfirmation)", "")
                    .onlyCaughtBy(
                            "ledger.StartConfirmationTest#aConfirmationInASnapshotDoesNotStartThePoolASecondTime"),
            Mutant.of("forgets-pending-skip", "ledger.LedgerPlanner", "situation.pendingFloor()", "0")
                    .onlyCaughtBy(
                            "ledger.StartConfirmationTest#aRestoreToJustBeforeAConfirmedSkipCoversWhatFollowedTheSkip"));

    private static final List<Mutant> MARK_RULES = List.of(
            Mutant.of(
                    "ignores-mark-object",
                    "ledger.Situation",
                    "Stream.concat(evidence.widest().stream(),",
                    "Stream.concat(Stream.<Mark>empty(),"),
            Mutant.of(
                            "ignores-mark-annotation",
                            "ledger.Situation",
                            "owner().flatMap(Declaration::mark).stream()",
                            "Stream.<Mark>empty()")
                    .onlyCaughtBy(
                            "ledger.WidestMarkTest#aLoweredRateDoesNotLowerTheRecoveryThoughOnlyTheResourceIsLeft"),
            Mutant.of(
                            "never-widens-mark",
                            "ledger.WidestMark",
                            "if (willDo) {",
                            "if (earlier.filter(it -> it.ledgerUid().equals(ledgerUid)).isPresent()) {")
                    .onlyCaughtBy(
                            "ledger.WidestMarkTest#aLoweredRateDoesNotLowerTheRecoveryThoughOnlyTheResourceIsLeft"),
            Mutant.of("recovers-below-mark", "ledger.Recovery", "ledger.gap().bound().at(boundAtMs())", "0")
                    .alsoCaughtBy("ledger.WidestMarkTest#aLoweredStartDoesNotLowerTheRecovery", "to be greater than"),
            Mutant.of(
                            "recovers-under-changed-setting",
                            "ledger.Situation",
                            ".filter(mark -> blank)",
                            ".filter(mark -> false)")
                    .onlyCaughtBy(
                            "ledger.WidestMarkTest#aLayoutChangedWhileTheCrdsWereGoneIsRefusedUntilItIsChangedBack",
                            "FrozenSettingChanged"),
            Mutant.of(
                            "adopts-changed-encoding",
                            "ledger.FrozenSettings",
                            "values.putAll(encodingValues(settings));",
                            "")
                    .failingWith("Frozen"),
            Mutant.of("adopts-changed-share", "ledger.FrozenSettings", "was.index() == is.index() &&", "")
                    .failingWith("Frozen"),
            Mutant.of(
                            "leases-outside-share",
                            "settings.GeneratorSettings",
                            "return common.cluster().of(workers);",
                            "return workers;")
                    .failingWith("Bounds"));

    private static final List<Mutant> OUTAGE_RULES = List.of(
            Mutant.of("trusts-new-leader", "store.LeaderLease", "&& acquiredAtMs + marginMs <= sinceMs", ""),
            Mutant.of("trusts-idle-leader", "store.LeaderLease", "&& renewedNow", "")
                    .onlyCaughtBy(
                            "ledger.OperatorOutageTest#aLeaderThatIsNewIdleOrPatientProvesNothing", "no elements"),
            Mutant.of("skips-after-any-outage", "ledger.LedgerPlanner", "resumes ? recovery.resume() :", "")
                    .failingWith("Skip"),
            Mutant.of("resumes-before-check-ins", "ledger.CheckInTimer", "RETRY_WAIT_MS = 15_000", "RETRY_WAIT_MS = 0")
                    .and("Request.CheckIn.HEARD_WITHIN_MS);", "0);")
                    .inDrill(),
            Mutant.of(
                            "grants-before-cut-off-holders",
                            "ledger.LedgerKeeper",
                            "if (checkIns.wentOnUnheard(open.ledger(), open.clockMs)) {",
                            "if (false) {")
                    .onlyCaughtBy("ledger.WitnessTest#aHolderThatWasCutOffThroughTheWaitIsHeardBeforeANewPodIsServed"),
            Mutant.of("resumes-beside-rewound-ledger", "ledger.LedgerReader", "> ledger.gap().fromMs()", "< 0")
                    .onlyCaughtBy("ledger.WitnessTest#aSwapThatOneLedgerShowsIsBelievedOfThoseWhoseHoldersAreGone"),
            Mutant.of(
                            "ignores-receipts",
                            "grant.Granter",
                            "ledgers.open(resource, marks)",
                            "ledgers.open(resource, List.of())")
                    .inDrill()
                    .alsoCaughtBy("ledger.WitnessTest#anIdleHolderShowsThatEtcdWasSwappedBeneathARunningLeader"),
            Mutant.of("trusts-unsigned-receipt", "grant.Receipts", "signed ?", "true ?")
                    .onlyCaughtBy(
                            "ledger.WitnessTest#aPodCannotMakeUpAReceiptOrShowAnotherResources",
                            "after a forged receipt"),
            Mutant.of("takes-unexplained-ledger", "issue.Supply", "&& !vouched", "&& false")
                    .onlyCaughtBy("ledger.WitnessTest#aHolderWithNoReceiptRefusesANewLedgerThatNothingExplains"),
            Mutant.of(
                            "forgets-across-restart",
                            "ledger.RewindDetector",
                            "new ConcurrentHashMap<>(earlier)",
                            "new ConcurrentHashMap<>()")
                    .onlyCaughtBy("ledger.WitnessTest#aReplicaKeepsWhatItSawAcrossItsOwnRestart"),
            Mutant.of("starts-generator-unfenced", "ledger.SpecFollower", "situation.evidence().lastRewindMs()", "0")
                    .alsoCaughtBy(
                            "ledger.WitnessTest#aGeneratorThatARestoreTookAwayIsFencedWhenAnotherLedgerShowsThatRestore"),
            Mutant.of("skips-past-int", "ledger.Recovery", "spec.omitsMax() &&", "false &&")
                    .onlyCaughtBy(
                            "ledger.OperatorOutageTest#aSkipPastTheLargestIntIsHeldUnlessMaxSaysThatItFits",
                            "RecoveryTooCostly"),
            Mutant.of("stops-after-clock-step", "ledger.History", "latestWriteMs(ledger) > nowMs + marginMs", "false")
                    .onlyCaughtBy(
                            "ledger.ClockStepTest#theLedgersTimeMeetsTheClockAgainAfterTwiceTheStep",
                            "to be greater than"));

    private static final List<Mutant> HANDOVER_RULES = List.of(
            Mutant.of("restarts-moved-name", "ledger.SpecFollower", "handover.floor() > 0 ?", "false ?")
                    .alsoCaughtBy(
                            "ledger.MovedNameTest#aRenamedPoolContinuesAboveItsOldNameAndSoDoesTheOldOneOnItsReturn",
                            "to be greater than"),
            Mutant.of(
                    "takes-name-from-live-resource",
                    "ledger.NameHandover",
                    "(earlier.declared() || ledger.declared())",
                    "false"),
            Mutant.of(
                            "takes-name-from-ledger-in-doubt",
                            "ledger.NameHandover",
                            "ledger.recoveryCause() != Ledger.Doubt.None ||",
                            "")
                    .onlyCaughtBy("ledger.MovedNameTest#aLedgerInDoubtHandsNoNameOver", "Refusal"),
            Mutant.of("takes-name-from-unused-ledger", "ledger.NameHandover", "|| stillServes(other)", "")
                    .onlyCaughtBy(
                            "ledger.MovedNameTest#aDeletedResourceThatHasGrantedNothingKeepsItsNameUntilItsLedgerIsStopped",
                            "Refusal"),
            Mutant.of(
                    "leaves-row-open",
                    "ledger.LedgerKeeper",
                    "rows.close(resource, handover.get().row(), handover.get().start()) .join();",
                    ""),
            Mutant.of("keeps-void-ranges", "issue.Supply", "dropThrough(notice.floor());", "")
                    .failingWith("Floor"),
            Mutant.of("never-checks-in", "issue.Supply", "|| node.clock().monotonicMs() >= checkInAtMonotonicMs", "")
                    .failingWith("Floor"));

    static final List<Mutant> ALL = Stream.of(
                    WORKER_RULES, POOL_RULES, LEDGER_RULES, START_RULES, MARK_RULES, OUTAGE_RULES, HANDOVER_RULES)
            .flatMap(List::stream)
            .toList();

    private Mutants() {}
}
