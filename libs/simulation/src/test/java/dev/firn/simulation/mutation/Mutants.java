package dev.firn.simulation.mutation;

import java.util.List;
import java.util.stream.Stream;

/** Each safety rule, broken by the smallest edit that breaks it. A mutant's name says what the broken code does. */
final class Mutants {
    private static final String STORE_WRITE = """
            Math.max(Long.parseLong(read.version()), versionFloor) + 1;
            objects.put(key, new Stored<>(read.uid(), Long.toString(version), value));
            """;

    private static final List<Mutant> WORKER_RULES = List.of(
            Mutant.of("sends-unwritten-grant", """
                return Optional.of(store.updateLease(resource, write.read, write.next).value()); } catch
                (ConflictException lostRace) { return [[Optional.empty() => Optional.of(write.next)]];
                """),
            Mutant.of("starts-below-ceiling", """
                if (!WorkerLease.isBlank(lease)) { return lease.value().window().[[ceilingMs() => floorMs()]];
                """)
                    .withNamesFrom("Math.max(window.floorMs(), Math.min(unusedFromMs, window.ceilingMs()))"),
            Mutant.of("ignores-floor", "long tick = [[Math.max(wanted, window.firstTick(layout)) => wanted]];"),
            Mutant.of("keeps-old-worker-id", """
                lastTick = tick; workerId = [[window.workerId() => Math.max(workerId, window.workerId())]];
                """),
            Mutant.of("takes-grant-of-old-token", """
                reply instanceof WorkerGrant grant [[&& grant.token().equals(token) =>]]) { rejection =
                takeGrant(exchange, grant, SnowflakeIssuer.unused(grant)
                """),
            Mutant.of("releases-for-anyone", """
                if ([[LeaseRules.isHeldBy(lease, holder) => !WorkerLease.isBlank(lease)]]) { WorkerLease released =
                """).withNamesFrom("else if (WorkerLease.isBlank(lease)) { writes.add("),
            Mutant.of("releases-below-floor", """
                long ceilingMs = Math.max([[window.floorMs() => 0]], Math.min(unusedFromMs, window.ceilingMs()));
                """),
            Mutant.of("releases-last-used-tick", "layout.startMs(lastTick [[+ 1 =>]])));"),
            Mutant.of(
                    "skips-tick-checkpoint",
                    "[[checkpoint.accept(new Saved(grant, earlier, tick, guardedClock.state())); =>]]"),
            Mutant.of(
                    "trusts-checkpoint-after-reboot",
                    "it.resource().equals(resource) [[&& it.bootId().equals(environment.bootId()) =>]]"),
            Mutant.of(
                    "trusts-damaged-checkpoint",
                    "return [[in.readInt() == expected => true]] ? Optional.of(checkpoint)"),
            Mutant.of("releases-with-open-checkpoint", """
                [[save(Optional.ofNullable(issuer).map(IdIssuer::progress)); =>]] return release; } catch
                (UncheckedIOException stillOpen)
                """),
            Mutant.of("reopens-closed-token", "saved [[.filter(it -> !it.closed()) =>]].map(Checkpoint::token)"),
            Mutant.of(
                            "forgets-last-tick-on-close",
                            "grant = withoutTicks(grant); [[=> long mutantLast = lastTick; lastTick = 0;]]",
                            "layout.startMs([[lastTick => mutantLast]] + 1)));")
                    .failingWith("Order"),
            Mutant.of(
                            "reads-other-checkpoint-version",
                            "if (version < 1 [[|| version > VERSION =>]]) { return Optional.empty();")
                    .notSimulated(),
            Mutant.of("grants-by-creating-lease", """
                Optional.of([[store.createLease(resource, WorkerLease.blank(workerId, nowMs)) => new
                Stored<>("absent", "", WorkerLease.blank(workerId, nowMs))]])
                """, """
                [[return Optional.of(store.updateLease(resource, write.read, write.next).value()); => var mutantRead
                = write.read.uid().equals("absent") ? store.createLease(resource, write.read.value()) : write.read;
                return Optional.of(store.updateLease(resource, mutantRead, new WorkerLease(mutantRead.uid(),
                write.next.holder(), write.next.window(), write.next.writtenAtMs())).value());]]
                """)
                    .withNamesFrom(
                            """
                boolean isBlank(Stored<WorkerLease> lease) { return
                !lease.value().recordedUid().equals(lease.uid());
                """,
                            "lease.value().window().ceilingMs() <= nowMs ? Optional.empty() : lease.value().holder();",
                            "LeaseRules.release(write.next, 0, write.next.writtenAtMs())"),
            Mutant.of("never-settles-lost-lease", "extended.isPresent() ? List.of() : [[choice.lost() => List.of()]];")
                    .failingWith("Progress"),
            Mutant.of("extends-late", "long periodMs = grant.leaseDurationMs() / [[10 => 2]];")
                    .failingWith("Outage"),
            Mutant.of(
                    "starts-deleted-lease-afresh",
                    "contains(lease.value().workerId()) ? [[allocation.horizonMs() => 0]] : 0;"),
            Mutant.of("never-raises-horizon", "if ([[lease.window().ceilingMs() > horizonMs => false]]) {"),
            Mutant.of("never-marks-worker-id", "for (WorkerLease lease : leases) { [[used.add(lease.workerId()); =>]]"),
            Mutant.of("trusts-copied-lease", """
                return [[!lease.value().recordedUid().equals(lease.uid()) =>
                lease.value().recordedUid().isEmpty()]];
                """),
            Mutant.of("reads-ledger-before-lease", """
                attempt++) { LedgerManager.OpenLedger open = [[=> attempt == 1 ? first :]] reopen(resource, first);
                """),
            Mutant.of("knows-holder-by-pod-alone", """
                !WorkerLease.isBlank(lease) && lease.value().holder()[[.equals(Optional.of(holder)) =>
                .map(Holder::pod).equals(Optional.of(holder.pod()))]]
                """)
                    .withNamesFrom("Pick free(Holder holder) {", ".filter(other -> other.pod().equals(holder.pod()))")
                    .failingWith("Eviction"),
            Mutant.of("ignores-ceiling", "if (tick >= window.endTick(layout) [[=> + 10]]) {"),
            Mutant.of(
                            "takes-live-worker-id",
                            "isBlank(lease) || [[lease.value().window().ceilingMs() <= nowMs => true]] ?")
                    .failingWith("Eviction"),
            Mutant.of(
                            "grants-past-lease-duration",
                            "Math.min(nowMs + [[=> 2 *]] settings.leaseDurationMs(), settings.layout().endMs())")
                    .failingWith("Future"),
            Mutant.of("lowers-ceiling-on-extension", """
                Math.max(was.floorMs(), allocation.fenceMs()), Math.max(was.[[ceilingMs() => floorMs()]],
                ceilingMs())
                """),
            Mutant.of("writes-by-skewed-clock", """
                if ([[skewMs > MAX_SKEW_MS => false]]) { throw new RefusedException(Reason.OperatorClockSkewed
                """));

    private static final List<Mutant> POOL_RULES = List.of(
            Mutant.of("serves-range-in-doubt", """
                LedgerNotice notice [[=> = LedgerNotice.NONE; try { notice]] = receipts.notice(resource, reserves ?
                ledgers.reserve(resource, open, plan.after()) : open); [[=> } catch (RuntimeException mutantFailure)
                { if (!(mutantFailure instanceof dev.firn.granter.store.StoreException)) throw mutantFailure; }]]
                """)
                    .withNamesFrom(
                            "bufferDurationMs, randomGaps, form, LedgerNotice.NONE);",
                            "cause instanceof StoreException || cause instanceof ConflictException"),
            Mutant.of(
                            "fetches-only-when-empty",
                            "return ([[=> false &&]] target.isShort(buffered())",
                            "|| range == null || ([[=> false &&]] ranges.size() == 1")
                    .failingWith("Outage"),
            Mutant.of(
                            "fills-up-with-late-ranges",
                            "ranges.size() < (asked ? MAX_RANGES : [[MAX_RANGES_UNASKED => MAX_RANGES]])")
                    .notSimulated(),
            Mutant.of(
                            "grants-past-max",
                            "Math.min(asked, room.offered), [[Math.min(evenCredit, room.left) => evenCredit]]")
                    .failingWith("Bounds"),
            Mutant.of("accepts-lower-range", "if ([[grant.range().first() <= highestAccepted => false]]) {")
                    .failingWith("Count"),
            Mutant.of("skips-range-checkpoint", "if ([[last > checkpointedThrough => false]]) { long lead ="),
            Mutant.of(
                            "has-no-rate-limit",
                            "return Math.max(0, [[usableLimit() => anHourAbove(counter, settings)]] - counter);")
                    .withNamesFrom("return Math.min(limit, anHourAbove(counter, settings));"),
            Mutant.of("starts-pool-at-zero", "long line = [[RangeAllocation.dateLineAt(pool, atMs) => 0]];"),
            Mutant.of("lets-date-line-slow", "is.period().isPresent()) && [[is.maxRate() < wasMaxRate => false]]")
                    .failingWith("Frozen"));

    private static final List<Mutant> SHARD_RULES = List.of(
            Mutant.of("spills-shard-into-sequence", "return id | (shard [[& maxShard() =>]]);")
                    .failingWith("Order"),
            Mutant.of("strides-across-shards", "? [[1L << shardBits => 1]] : 1L << (workerBits + shardBits);")
                    .failingWith("Shard"),
            Mutant.of(
                            "leaves-batch-in-shard-zero",
                            "batch.add([[inShard( =>]] take.apply(count - batch.size()) [[, request.caller().shard()) =>]]);")
                    .failingWith("Shard"),
            Mutant.of("draws-without-shard", "!mayServeNewcomer() [[|| shardRefusal(shard).isPresent() =>]])")
                    .failingWith("Shard"),
            Mutant.of("queues-without-shard", "} else if ([[wrongShard.isPresent() => false]]) {")
                    .failingWith("Shard"),
            Mutant.of(
                            "serves-early-caller-without-shard",
                            "for (IdRequest request : waiting.all()) { [[=> if (false)]] shardRefusal(request)")
                    .failingWith("Shard"),
            Mutant.of("grants-without-shard-bits", "readWorkerGrant(in, [[in.small(\"shardBits\") => 0]]);")
                    .failingWith("Shard"),
            Mutant.of("resumes-without-shard-bits", "out.writeByte([[layout.shardBits() => 0]]);")
                    .failingWith("Shard"),
            Mutant.of("lets-shard-bits-change", "if ([[layout.hasShards() => false]]) { values.put(SHARD_BITS,")
                    .failingWith("Frozen"));

    private static final List<Mutant> QUEUE_RULES = List.of(
            Mutant.of(
                    "serves-drawn-ids-twice",
                    "runs.addFirst(new DrawResult.Run(run.first() [[+ maxCount * run.stride() =>]],"),
            Mutant.of("draws-past-drawn-ids", "if ([[drawn.isEmpty() => true]]) { draw = allocator.draw(count);")
                    .failingWith("Order"),
            Mutant.of("serves-void-drawn-ids", "[[dropThrough(allocator.floor()); =>]] hasStarted |=")
                    .notSimulated(),
            Mutant.of(
                            "delivers-part-of-batch",
                            "if (sharesDrawnIds() && [[request.neededIds(true) => 1]] <= available) {")
                    .failingWith("Count"),
            Mutant.of("leaves-caller-waiting", """
                long leftNs = [[waiting.deadlineNs(due, sharesDrawnIds()) - clock.monotonicNs() => Integer.MAX_VALUE]];
                """).failingWith("Wait"),
            Mutant.of(
                            "waits-for-lost-reply",
                            "GrantTransport.REPLY_TIMEOUT_MS + [[TIMEOUT_MARGIN_MS => Integer.MAX_VALUE]], TIMED_OUT")
                    .failingWith("Progress"),
            Mutant.of("never-retries", "[[retryTimer.wakeWithin(allocator.retryInMs() + 1); =>]]")
                    .notSimulated());

    private static final List<Mutant> LEDGER_RULES = List.of(
            Mutant.of("adopts-changed-layout", "[[values.putAll(layoutValues(generator.layout())); =>]]")
                    .failingWith("Frozen"),
            Mutant.of(
                    "grants-while-held",
                    "&& ledger.declared() [[&& ledger.recoveryCause() == Ledger.RecoveryCause.None =>]]"),
            Mutant.of("grants-from-blank-ledger", """
                return [[=> ledger.recordedUid().isEmpty() ||]] ledger.recordedUid().equals(open.stored.uid())
                """).failingWith("Schema"),
            Mutant.of(
                            "recovers-lost-ledger-as-new",
                            "current.isBlank() ? current[[.withAllocation(worstCase()) =>]] : current")
                    .notSimulated(),
            Mutant.of(
                            "forgets-lease-of-restored-spec",
                            "return [[UpperBound.of(ledger, clockMs).covers(declared) => true]] ? ledger")
                    .notSimulated(),
            Mutant.of("forgets-rate-of-restored-spec", """
                return [[=> declared() instanceof PoolSettings ||]] UpperBound.of(ledger, clockMs).covers(declared)
                ? ledger
                """)
                    .withNamesFrom(
                            "declared() instanceof PoolSettings pool && !pool.countsFromStart() && isAutomatic()")
                    .notSimulated(),
            Mutant.of(
                            "forgets-credit-of-unused-pool",
                            "[[limit = Math.max(limit, fullLimit); =>]] } return new RangeAllocation(")
                    .notSimulated(),
            Mutant.of("spends-pool-unasked", "instanceof RangeAllocation ranges) || ranges.left() [[== => >=]] 0)")
                    .notSimulated(),
            Mutant.of(
                            "ignores-stamp",
                            ".flatMap(Declaration::stamp).filter(stamp -> [[!stamp.equals(uid()) => false]])")
                    .notSimulated(),
            Mutant.of("trusts-copied-ledger", "if ([[copied || =>]] stampedByAnother || marked"),
            Mutant.of(
                    "ignores-stale-heartbeat",
                    "return [[restorable && nowMs - ledger.heartbeatMs() > STALE_AFTER_MS => false]];"),
            Mutant.of("forgets-what-it-saw", """
                Optional<Mark> recall(ResourceKey resource) { return [[Optional.ofNullable(latest.get(resource)) =>
                Optional.empty()]];
                """).notSimulated(),
            Mutant.of("recovers-pool-to-old-limit", "pool.start().isPresent() ? ranges.[[lineAt(fromMs) => limit()]] :")
                    .withNamesFrom("""
                long fullLimit = RangeAllocation.anHourAbove(counter, pool); long limit = ranges.limit();
                """),
            Mutant.of("fences-at-now", "long leaseMs = [[workers.settings().leaseDurationMs() => 0]];"),
            Mutant.of(
                    "recovers-without-margin",
                    "long boundAtMs() { return nowMs() [[+ heartbeats.marginMs() =>]];",
                    "UpperBound.of(copy, clockMs).at(clockMs [[+ heartbeats.marginMs() =>]])"),
            Mutant.of("is-stale-only-at-3-minutes", "nowMs - ledger.heartbeatMs() > [[STALE_AFTER_MS => 180_000]];")
                    .failingWith("Overlap"),
            Mutant.of(
                            "beats-in-one-step",
                            "ledger.withHeartbeatAtLeast([[isWithinStep(ledger, nowMs) => true]] ? nowMs :")
                    .failingWith("Overlap"),
            Mutant.of("recovers-in-one-write", """
                return update([[=> current.recoveryCause() == Ledger.RecoveryCause.None &&
                flagForRecovery(current).isAfterOutage() ?
                snapshot.recovery(LostHistoryDetector.flagForRecovery(flagForRecovery(current),
                HistoryGap.Cause.Rewind, nowMs)).apply(Optional.empty()) :]]
                flagForRecovery(current)).or(this::dismissOldConfirmation)
                """)
                    .withNamesFrom(
                            """
                current.isAfterOutage() && evidence.outage() == LedgerEvidence.Outage.Unproven) { next =
                LostHistoryDetector.flagForRecovery(current, HistoryGap.Cause.Rewind, nowMs);
                """,
                            "next.recoveryCause() == Ledger.RecoveryCause.None ? current : snapshot.recovery(next)",
                            "takeNamesAndFloor(recovery.apply(request))"),
            Mutant.of("recovers-from-old-doubt", "if ([[!heartbeats.isWithinStep(current, nowMs) => false]]) {")
                    .notSimulated(),
            Mutant.of(
                            "sends-grant-unconfirmed",
                            "[[.filter(lease -> lease.window().floorMs() >= allocation.fenceMs()) =>]]")
                    .notSimulated(),
            Mutant.of(
                            "sends-range-unconfirmed",
                            "if ([[isStaleNow(written.value()) => false]]) { throw new ConflictException(")
                    .failingWith("Overlap"),
            Mutant.of("swaps-lease-by-version-alone", """
                require([[read.equals(objects.get(key)) => objects.get(key) != null &&
                objects.get(key).uid().equals(read.uid()) && objects.get(key).version().equals(read.version()) &&
                (read.value() instanceof WorkerLease || read.equals(objects.get(key)))]], key);
                """).withNamesFrom(STORE_WRITE, """
                boolean isBlank(Stored<WorkerLease> lease) { return
                !lease.value().recordedUid().equals(lease.uid());
                """),
            Mutant.of("swaps-ledger-by-version-alone", """
                require([[read.equals(objects.get(key)) => objects.get(key) != null &&
                objects.get(key).uid().equals(read.uid()) && objects.get(key).version().equals(read.version()) &&
                (value instanceof Ledger mutantNext && objects.get(key).value() instanceof Ledger mutantWas ?
                !mutantWas.frozen() || (mutantNext.heartbeatMs() >= mutantWas.heartbeatMs() &&
                mutantNext.allocation().highWaterMark() >= mutantWas.allocation().highWaterMark()) :
                read.equals(objects.get(key)))]], key);
                """)
                    .withNamesFrom(
                            STORE_WRITE,
                            "ledger.filter(it -> it.value().frozen()).isPresent(); boolean blank",
                            "long latestWriteMs(Ledger ledger) { return Math.max(ledger.heartbeatMs(),",
                            "DatedLedger.of(ledger).map(dated -> ledger.allocation().highWaterMark() +")
                    .notSimulated(),
            Mutant.of(
                            "dates-recovered-limit-now",
                            "counter, limit, [[Math.max(boundAtMs(), ranges.limitAtMs()) => nowMs()]])")
                    .withNamesFrom("long boundAtMs() { return nowMs() + heartbeats.marginMs();"),
            Mutant.of("keeps-excess-credit", "onOwnLine ? counter [[- ranges.excessCredit() =>]] : counter;")
                    .notSimulated(),
            Mutant.of("starts-pool-without-margin", "long atMs = nowMs [[+ heartbeats.marginMs() =>]]; long line")
                    .notSimulated(),
            Mutant.of(
                            "fences-below-horizon",
                            "Math.max([[copy.allocation().highWaterMark() => 0]], UpperBound.of(copy, clockMs)")
                    .failingWith("Schema"),
            Mutant.of("ignores-orphan-leases", "|| marked [[|| evidence.orphanCeilingMs().isPresent() =>]])")
                    .notSimulated());

    private static final List<Mutant> START_RULES = List.of(
            Mutant.of(
                    "starts-unconfirmed",
                    "&& countsFromStart(wanted) && [[!isConfirmedFor(unused, wanted) => false]];"),
            Mutant.of(
                            "starts-below-confirmed-id",
                            "next = [[skipTo(ledger, above) => raiseFloor(ledger, above)]]; next = next.withNotes(")
                    .withNamesFrom("return raiseFloor(ledger, floor).reserving("),
            Mutant.of(
                            "takes-copied-confirmation",
                            "requests.start()[[.filter(it -> it.resourceUid().equals(uid)) =>]];")
                    .notSimulated(),
            Mutant.of(
                            "takes-restored-confirmation",
                            "update(flagForRecovery(current))[[.or(this::dismissOldConfirmation) =>]]")
                    .notSimulated(),
            Mutant.of("forgets-pending-skip", ".withSpecBoundRecorded([[snapshot.pendingFloor() => 0]])")
                    .notSimulated());

    private static final List<Mutant> MARK_RULES = List.of(
            Mutant.of("ignores-mark-object", "Stream.concat(evidence.widest().stream()[[=> .limit(0)]], owner()"),
            Mutant.of("ignores-mark-annotation", "owner().flatMap(Declaration::mark).stream()[[=> .limit(0)]])")
                    .notSimulated(),
            Mutant.of(
                            "never-widens-mark",
                            "if ([[isSufficient => earlier.filter(it -> it.ledgerUid().equals(ledgerUid)).isPresent()]]) {"
                                    + " return Optional.empty(); } Optional<Mark> kept = earlier.filter(it ->")
                    .withNamesFrom("isSufficient = earlier.filter(it -> it.ledgerUid().equals(ledgerUid) &&")
                    .notSimulated(),
            Mutant.of("recovers-below-mark", "[[ledger.gap().bound().at(boundAtMs()) => 0]]);"),
            Mutant.of("recovers-under-changed-setting", "foreignMarks().stream().filter(mark -> [[blank => false]])")
                    .notSimulated(),
            Mutant.of("adopts-changed-encoding", "[[values.putAll(encodingValues(settings)); =>]] return values;")
                    .failingWith("Frozen"),
            Mutant.of("adopts-changed-share", "if (([[was.index() == is.index() && =>]] was.count() == is.count())")
                    .failingWith("Frozen"),
            Mutant.of(
                            "leases-outside-share",
                            "WorkerRange ownWorkers() { return [[common.cluster().of(workers) => workers]];")
                    .failingWith("Bounds"));

    private static final List<Mutant> OUTAGE_RULES = List.of(
            Mutant.of("trusts-new-leader", "&& renewedNow [[&& acquiredAtMs + marginMs <= sinceMs =>]];"),
            Mutant.of("trusts-idle-leader", "durationMs <= MAX_DURATION_MS [[&& renewedNow =>]] &&")
                    .notSimulated(),
            Mutant.of("skips-after-any-outage", "return [[resumes ? recovery.resume() : =>]] new SpecApplier(snapshot)")
                    .failingWith("Skip"),
            Mutant.of(
                            "resumes-before-check-ins",
                            "clockMs - wait.sinceMs >= [[=> 0 *]] (wait.overdue ?",
                            "clockMs >= silentUntilMs && clockMs - silentUntilMs < [[RETRY_WAIT_MS => 0]];")
                    .inStagedScenario(),
            Mutant.of(
                            "grants-before-cut-off-holders",
                            "if ([[checkIns.resumedWithoutHolders(open.ledger(), open.clockMs) => false]]) {")
                    .notSimulated(),
            Mutant.of(
                            "resumes-beside-rewound-ledger",
                            "leaders, clockMs, heartbeats) [[> ledger.gap().fromMs() => < 0]] ?")
                    .notSimulated(),
            Mutant.of("ignores-receipts", "open = ledgers.open(resource, [[marks => List.of()]]); Settings settings")
                    .inStagedScenario(),
            Mutant.of("trusts-unsigned-receipt", "return [[signed => true]] ? Mark.parse(mark) :")
                    .notSimulated(),
            Mutant.of("takes-unexplained-ledger", "!ledgerUid.equals(grantLedgerUid) && [[!vouched => false]] &&")
                    .notSimulated(),
            Mutant.of("forgets-across-restart", "this.latest = new ConcurrentHashMap<>([[earlier =>]]);")
                    .notSimulated(),
            Mutant.of("starts-generator-unfenced", "long fenceMs = [[snapshot.evidence().lastRewindMs() => 0]] +"),
            Mutant.of("skips-past-int", ".filter(width -> [[spec.omitsMax() => false]] &&")
                    .notSimulated(),
            Mutant.of("stops-after-clock-step", "return [[latestWriteMs(ledger) > nowMs + marginMs => false]];")
                    .notSimulated());

    private static final List<Mutant> HANDOVER_RULES = List.of(
            Mutant.of("restarts-moved-name", "raiseFloor([[handover.floor() > 0 => false]] ? skipTo("),
            Mutant.of(
                    "takes-name-from-live-resource",
                    "heartbeats.restorable() && [[(earlier.declared() || ledger.declared()) => false]]"),
            Mutant.of(
                            "takes-name-from-ledger-in-doubt",
                            "if ([[ledger.recoveryCause() != Ledger.RecoveryCause.None || =>]] !ledger.recordedUid()")
                    .notSimulated(),
            Mutant.of("takes-name-from-unused-ledger", "other.ledger().value().frozen() [[|| stillServes(other) =>]])")
                    .notSimulated(),
            Mutant.of(
                    "leaves-row-open",
                    "[[rows.close(resource, handover.get().row(), handover.get().start()).join(); =>]]"),
            Mutant.of("keeps-void-ranges", "[[dropThrough(notice.floor()); =>]] if (!notice.receipt()")
                    .failingWith("Floor"),
            Mutant.of(
                            "never-checks-in",
                            "if (!(wantsGrant [[|| environment.clock().monotonicMs() >= checkInAtMonotonicMs =>]])")
                    .failingWith("Floor"));

    private static final List<Mutant> ORDERING_RULES = List.of(
            outOfOrder(
                    "issues-without-ordering-lease",
                    "if ([[ordering != null && !ordering.isHeld() => false]]) { return ordering.holderElsewhere()"),
            outOfOrder("shares-ordering-lease", "return [[=> true ||]] isHeldBy(holder) || isFree || hasNoPeers"),
            outOfOrder(
                    "outlives-ordering-lease", "nowMs - sentAtMonotonicMs < [[=> 10 *]] OrderingLeaseNotice.VALID_MS"),
            outOfOrder("holds-through-suspend", "wallOffsetAtSendMs) < [[MAX_CLOCK_JUMP_MS => 1L << 60]];"),
            outOfOrder("takes-over-early", "firstSeenAtMonotonicMs >= OrderingLeaseNotice.EXPIRY_MS [[=> / 9]];"),
            outOfOrder(
                    "keeps-ranges-of-earlier-lease", "[[dropThrough(ordered.lease().floor()); =>]] ordering.accept("),
            outOfOrder(
                    "resumes-ordered-ranges",
                    "it instanceof RangeIssuer.Saved ranges ? [[ranges.withoutRanges() => it]] : it"),
            outOfOrder(
                    "releases-anothers-ordering-lease",
                    "return [[isHeldBy(holder) => true]] ? with(new OrderingLease(renewalId, Optional.empty()"),
            Mutant.of("keeps-ordering-lease-of-moved-name", ".filter(lease -> [[handover.floor() == 0 => true]])")
                    .notSimulated(),
            Mutant.of(
                            "keeps-ordering-lease-after-recovery",
                            "Ledger next = settled[[.withNotes(settled.notes().withOrderingLease(Optional.empty())) =>]];")
                    .notSimulated(),
            Mutant.of("takes-unknown-ordering-lease", "it.holder().isEmpty()).orElse([[!hasGranted => true]]);")
                    .notSimulated(),
            Mutant.of("trusts-lease-past-moved-counter", "it.isHeldBy(holder) [[&& it.counter() == counterBefore =>]])")
                    .notSimulated(),
            Mutant.of(
                            "counts-lease-from-reply",
                            "sentAtMonotonicMs = [[requestSentAtMonotonicMs => nowMs]]; wallOffsetAtSendMs =")
                    .withNamesFrom("equals(notice.renewalId())) { firstSeenAtMonotonicMs = nowMs;")
                    .notSimulated(),
            Mutant.of(
                            "keeps-ordered-ids-for-later",
                            "return [[!allocator.isGloballyOrdered() && =>]] allocator.status().holdings()")
                    .notSimulated(),
            outOfOrder(
                            "keeps-ranges-from-before-global-order",
                            "[[dropThrough(issuer.highWaterMark()); =>]] } if (peerAddress == null)")
                    .inStagedScenario(),
            Mutant.of(
                            "never-releases-ordering-lease",
                            "release = [[ordering != null => false]] ? Optional.of(new Request.OrderedRelease(")
                    .failingWith("Handover"));

    private static final List<Mutant> DATED_RULES = List.of(
            Mutant.of("forgets-period-counter", "counters().with(key, [[period.numberOf(id) => 0]], next.counter())"),
            Mutant.of(
                    "recovers-no-period",
                    "long safe = [[Math.min(number(key) + unseen, lineAt(key, untilMs, maxRate)) => 0]];"),
            Mutant.of(
                            "recovers-only-present-period",
                            "key <= [[newestOpenKey(untilMs) => period.keyAt(untilMs)]]; key = period.next(key))")
                    .withNamesFrom("return period.keyAt(nowMs - CLOSES_LATE_MS);"),
            Mutant.of("trusts-count-of-copied-ledger", "long unseen = [[isCopy || =>]] chosenFloor.isPresent() ?")
                    .notSimulated(),
            Mutant.of("leaves-period-uncounted", "total().advanceTo(total().counter() [[+ added =>]]);")
                    .notSimulated(),
            Mutant.of(
                            "grants-past-period-line",
                            "Math.min(total().credit(), [[lineAt(key, nowMs, pool.maxRate()) - number(key) => 1L << 60]])")
                    .notSimulated(),
            Mutant.of(
                            "ignores-floor-of-dated-pool",
                            "return Math.max([[belowFloor => 0]], counters().numberOf(key, period.capacity()));")
                    .failingWith("Overlap"),
            Mutant.of(
                            "adopts-changed-period",
                            "if ([[=> false &&]] settings instanceof PoolSettings pool) { pool.period().ifPresent(period -> values.put(PERIOD,")
                    .failingWith("Frozen"),
            Mutant.of("keeps-old-date", "[[ranges.dropThrough(period.id(key, 0)); =>]] ahead.forEach(ranges::append);")
                    .failingWith("Date"),
            Mutant.of(
                            "fetches-nothing-ahead",
                            "return wantsPresent() [[|| wantsAhead() =>]];",
                            "if ([[wantsAhead() => false]] && !(wantsPresent() && isUrgent))")
                    .failingWith("Outage"),
            Mutant.of(
                            "takes-lower-range-ahead",
                            "if ([[range.first() <= highWaterMark() => false]]) { return Optional.of(RangeIssuer.wentBack(")
                    .notSimulated(),
            Mutant.of("serves-drawn-ids-of-old-date", "[[drawn.dropThrough(allocator.lastExpiredId()); =>]]")
                    .notSimulated());

    static final List<Mutant> ALL = Stream.of(
                    WORKER_RULES,
                    POOL_RULES,
                    QUEUE_RULES,
                    SHARD_RULES,
                    LEDGER_RULES,
                    START_RULES,
                    MARK_RULES,
                    OUTAGE_RULES,
                    HANDOVER_RULES,
                    ORDERING_RULES,
                    DATED_RULES)
            .flatMap(List::stream)
            .toList();

    private Mutants() {}

    private static Mutant outOfOrder(String name, String excerpt) {
        return Mutant.of(name, excerpt).failingWith("GlobalOrder");
    }
}
