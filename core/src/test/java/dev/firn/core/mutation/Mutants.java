package dev.firn.core.mutation;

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
                    "save(Optional.ofNullable(issuer).map(Issuer::progress));",
                    ""),
            Mutant.of("reopens-closed-token", "issue.Supply", "saved.filter(it -> !it.closed())", "saved")
                    .alsoCaughtBy("issue.RestartTest#aReplyToAnEarlierAcquisitionIsRejected"),
            Mutant.of(
                            "forgets-last-tick-on-close",
                            "issue.SnowflakeIssuer",
                            "grant = withoutTicks(grant);",
                            "grant = withoutTicks(grant); long last = lastTick; lastTick = 0;")
                    .and("layout.startMs(lastTick + 1)", "layout.startMs(last + 1)")
                    .failingWith("Order"),
            Mutant.of(
                            "reads-other-checkpoint-version",
                            "issue.Checkpoint",
                            "in.readInt() != VERSION",
                            "in.readInt() < VERSION")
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
                    "ledgers.reserve(resource, open, plan.after());",
                    "try { ledgers.reserve(resource, open, plan.after()); } catch (dev.firn.core.store.StoreException inDoubt) {}"),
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
            Mutant.of("lets-date-line-slow", "ledger.FrozenSettings", "&& is.maxRate() < was.maxRate()", "&& false")
                    .failingWith("Frozen")
                    .alsoCaughtBy("ledger.LostHistoryTest#aPoolWithoutAStartKeepsItsDateLineWhenItsMaxRateIsLowered"));

    private static final List<Mutant> LEDGER_RULES = List.of(
            Mutant.of(
                            "adopts-changed-layout",
                            "ledger.FrozenSettings",
                            "layoutConflict(was.layout(), is.layout())",
                            "Optional.<String>empty()")
                    .failingWith("Frozen")
                    .alsoCaughtBy("ledger.HeldStateTest#aLaterEpochCannotBringUsedTicksRoundAgain"),
            Mutant.of("grants-while-held", "ledger.LedgerKeeper", "&& ledger.doubt() == Ledger.Doubt.None", ""),
            Mutant.of(
                            "grants-from-blank-ledger",
                            "ledger.LedgerKeeper",
                            "return ledger.recordedUid().equals(stored.uid())",
                            "return ledger.isBlank() || ledger.recordedUid().equals(stored.uid())")
                    .failingWith("Schema"),
            Mutant.of(
                    "recovers-lost-ledger-as-new",
                    "ledger.Situation",
                    "current.withAllocation(worstCase(settings))",
                    "current"),
            Mutant.of(
                            "forgets-lease-of-restored-spec",
                            "ledger.Recovery",
                            "bound(adopted()) > bound(ledger.allocation())",
                            "false")
                    .onlyCaughtBy(
                            "ledger.LostHistoryTest#aLeaseShortenedWhileHeldDoesNotHideTheOneThatTheBackupDeclared"),
            Mutant.of(
                            "forgets-rate-of-restored-spec",
                            "ledger.Recovery",
                            "bound(adopted()) > bound(ledger.allocation())",
                            "declared instanceof GeneratorSettings && bound(adopted()) > bound(ledger.allocation())")
                    .onlyCaughtBy("ledger.LostHistoryTest#aRateLoweredWhileHeldDoesNotHideTheOneThatTheBackupDeclared"),
            Mutant.of("forgets-credit-of-unused-pool", "ledger.Adoption", "limit = Math.max(limit, fullLimit);", "")
                    .onlyCaughtBy(
                            "ledger.LostHistoryTest#aRateRaisedBeforeTheFirstGrantIsCoveredByASnapshotOfTheUnusedLedger"),
            Mutant.of("spends-pool-unasked", "ledger.Recovery", "&& ranges.left() > 0", "&& false")
                    .onlyCaughtBy(
                            "ledger.HeldStateTest#aRecoveryThatWouldSpendMuchOfAPoolWaitsForAChosenFloor",
                            "RecoveryTooCostly"),
            Mutant.of(
                    "ignores-stamp",
                    "ledger.Situation",
                    ".filter(stamp -> !stamp.equals(uid))",
                    ".filter(stamp -> false)"),
            Mutant.of(
                            "trusts-copied-ledger",
                            "ledger.Situation",
                            "if (copied || stampedByAnother) {",
                            "if (stampedByAnother) {")
                    .alsoCaughtBy("ledger.LostHistoryTest#aCopiedLedgerIsHeldEvenUnderAResourceFromGit"),
            Mutant.of(
                    "ignores-stale-heartbeat",
                    "ledger.History",
                    "return restorable && nowMs - ledger.heartbeatMs() > STALE_AFTER_MS;",
                    "return false;"),
            Mutant.of(
                            "forgets-what-it-saw",
                            "ledger.Witness",
                            "return Optional.ofNullable(seen.get(resource));",
                            "return Optional.empty();")
                    .onlyCaughtBy("ledger.RestoreTest#aReplicaThatOutlivesARestoreNoticesEvenAYoungSnapshot"),
            Mutant.of(
                    "recovers-pool-to-old-limit",
                    "ledger.Recovery",
                    "? ranges.lineAt(boundAtMs())",
                    "? ranges.limit()"),
            Mutant.of(
                    "fences-at-now",
                    "ledger.Recovery",
                    "boundAtMs() + workers.settings().leaseDurationMs()",
                    "boundAtMs()"),
            Mutant.of(
                            "recovers-without-margin",
                            "ledger.Recovery",
                            "return nowMs + history.marginMs();",
                            "return nowMs;")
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
                            "ledger.Situation",
                            "return current.withDoubt(Ledger.Doubt.Rewound).withRecordedUid(uid).withHeartbeat(nowMs);",
                            "Ledger doubted = current.withDoubt(Ledger.Doubt.Rewound).withRecordedUid(uid).withHeartbeat(nowMs); return recover(doubted, uid);")
                    .alsoCaughtBy("ledger.LostHistoryTest#aLateRecoveryDoesNotMakeASnapshotLookCurrent"),
            Mutant.of(
                            "recovers-from-old-doubt",
                            "ledger.Situation",
                            "return history.isWithinStep(current, nowMs)",
                            "return true")
                    .onlyCaughtBy("ledger.LostHistoryTest#aLateRecoveryDoesNotMakeASnapshotInDoubtLookCurrent"),
            Mutant.of(
                            "sends-grant-unconfirmed",
                            "grant.WorkerGranter",
                            ".filter(lease -> lease.window().floorMs() >= allocation.fenceMs())",
                            "")
                    .alsoCaughtBy("ledger.LostHistoryTest#aWindowWrittenOntoASnapshotIsNotSent"),
            Mutant.of(
                            "sends-range-unconfirmed",
                            "ledger.LedgerKeeper",
                            "if (history.isStale(written.value(), clock.nowMs())) {",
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
                            "limit, nowMs);")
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
            Mutant.of("fences-below-horizon", "ledger.Recovery", "workers.horizonMs(), boundAtMs()", "0, boundAtMs()")
                    .failingWith("Schema")
                    .alsoCaughtBy("ledger.LostHistoryTest#theFenceCoversALeaseGrantedBeforeTheDurationWasShortened"),
            Mutant.of(
                            "ignores-orphan-leases",
                            "ledger.Situation",
                            "(stampedByAnother || orphanCeilingMs.isPresent())",
                            "stampedByAnother")
                    .alsoCaughtBy("ledger.LostHistoryTest#aRemainingLeaseShowsThatAnotherWasLostWithTheLedger"));

    static final List<Mutant> ALL = Stream.of(WORKER_RULES, POOL_RULES, LEDGER_RULES)
            .flatMap(List::stream)
            .toList();

    private Mutants() {}
}
