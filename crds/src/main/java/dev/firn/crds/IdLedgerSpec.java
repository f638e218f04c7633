package dev.firn.crds;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.firn.granter.store.Allocation;
import dev.firn.granter.store.Ledger;
import dev.firn.granter.store.LedgerNotes;
import dev.firn.granter.store.RangeAllocation;
import dev.firn.granter.store.WorkerAllocation;
import dev.firn.model.settings.ClusterShare;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The stored form of a {@link Ledger}. Every later release must read this form. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@ValidationRule(value = "has(self.generator) != has(self.pool)", message = "exactly one of generator and pool is set")
@ValidationRule(value = "self.frozen || !oldSelf.frozen", message = "a frozen ledger stays frozen")
@ValidationRule(
        value = "timestamp(self.heartbeat) >= timestamp(oldSelf.heartbeat)",
        message = "the heartbeat never goes back")
@ValidationRule(
        value = "!oldSelf.frozen || !has(oldSelf.pool)"
                + " || (has(self.pool) && int(self.pool.counter) >= int(oldSelf.pool.counter))",
        message = "the counter only rises, since lowering it would repeat IDs")
@ValidationRule(
        value = "!oldSelf.frozen || !has(oldSelf.generator) || (has(self.generator)"
                + " && timestamp(self.generator.horizon) >= timestamp(oldSelf.generator.horizon)"
                + " && timestamp(self.generator.fence) >= timestamp(oldSelf.generator.fence))",
        message = "the horizon and the fence only rise, since lowering one would repeat IDs")
public record IdLedgerSpec(
        @Required @JsonPropertyDescription("The UID that this ledger was created with. A restored copy has another.")
        String recordedUid,

        @Required @JsonPropertyDescription("Whether the resource exists.")
        boolean declared,

        @Required @JsonPropertyDescription("Whether anything may have been granted.")
        boolean frozen,

        @Required
        @Pattern(SpecFields.TIME_SYNTAX)
        @JsonPropertyDescription("Renewed twice a minute. An old one shows an outage or a restore.")
        String heartbeat,

        @Required @JsonPropertyDescription("Why more may have been granted than it shows. Only recovery clears it.")
        Ledger.RecoveryCause doubt,

        @JsonPropertyDescription("How the resource's spec differs in a frozen setting.") @Nullable
        String conflict,

        @Required @JsonPropertyDescription("This cluster's share, from the chart's values.")
        Cluster cluster,

        @JsonPropertyDescription("Set for an IdGenerator.") @Nullable
        Generator generator,

        @JsonPropertyDescription("Set for a SegmentPool.") @Nullable
        Pool pool) {

    public record Cluster(
            @Required @JsonPropertyDescription("Which share this cluster has.")
            int index,

            @Required @JsonPropertyDescription("How many shares there are.")
            int count,

            @Required
            @JsonPropertyDescription("Whether a resource that began in a single cluster may narrow to this share.")
            boolean wasAlone) {}

    public record Generator(
            @Required @JsonPropertyDescription("The spec in force, with its defaults.")
            IdGeneratorSpec settings,

            @Required @Pattern(SpecFields.TIME_SYNTAX) @JsonPropertyDescription("No Lease's ceiling has passed this.")
            String horizon,

            @Required @Pattern(SpecFields.TIME_SYNTAX) @JsonPropertyDescription("No grant starts before this.")
            String fence,

            @Required
            @Pattern(WorkerIdRanges.SYNTAX)
            @JsonPropertyDescription("The workerIds ever granted, as in 0-7,12.")
            String usedWorkerIds) {}

    public record Pool(
            @Required @JsonPropertyDescription("The spec in force, with its defaults.")
            SegmentPoolSpec settings,

            @Required @Pattern("^[0-9]{1,19}$") @JsonPropertyDescription("The last ID reserved.")
            String counter,

            @Required
            @Pattern("^[0-9]{1,19}$")
            @JsonPropertyDescription("The counter may not pass this. It rises by maxRate a second.")
            String limit,

            @Required @Pattern(SpecFields.TIME_SYNTAX) @JsonPropertyDescription("The time that the limit is for.")
            String limitAt) {}

    static IdLedgerSpec of(Ledger ledger) {
        ClusterShare share = ledger.allocation().settings().common().cluster();
        return new IdLedgerSpec(
                ledger.recordedUid(),
                ledger.declared(),
                ledger.frozen(),
                SpecFields.time(ledger.heartbeatMs()),
                ledger.recoveryCause(),
                ledger.conflict().orElse(null),
                new Cluster(share.index(), share.count(), share.wasAlone()),
                ledger.allocation() instanceof WorkerAllocation workers
                        ? new Generator(
                                IdGeneratorSpec.of(workers.settings()),
                                SpecFields.time(workers.horizonMs()),
                                SpecFields.time(workers.fenceMs()),
                                WorkerIdRanges.format(workers.usedWorkerIds()))
                        : null,
                ledger.allocation() instanceof RangeAllocation ranges
                        ? new Pool(
                                SegmentPoolSpec.of(ranges.settings()),
                                Long.toString(ranges.counter()),
                                Long.toString(ranges.limit()),
                                SpecFields.time(ranges.limitAtMs()))
                        : null);
    }

    /**
     * Returns the fields that grants and recoveries change, by JSON pointer. They tell apart two ledgers with the same
     * resourceVersion, which an etcd restore can cause.
     */
    public Map<String, String> movingFields() {
        Map<String, String> fields = new TreeMap<>(Map.of("/spec/heartbeat", heartbeat, "/spec/doubt", doubt.name()));
        if (generator != null) {
            fields.putAll(Map.of(
                    "/spec/generator/horizon",
                    generator.horizon,
                    "/spec/generator/fence",
                    generator.fence,
                    "/spec/generator/usedWorkerIds",
                    generator.usedWorkerIds));
        }
        if (pool != null) {
            fields.putAll(Map.of(
                    "/spec/pool/counter",
                    pool.counter,
                    "/spec/pool/limit",
                    pool.limit,
                    "/spec/pool/limitAt",
                    pool.limitAt));
        }
        return fields;
    }

    Ledger ledger(LedgerNotes notes) {
        return new Ledger(
                recordedUid,
                declared,
                frozen,
                SpecFields.timeMs("spec.heartbeat", heartbeat),
                doubt,
                Optional.ofNullable(conflict),
                allocation(),
                notes);
    }

    private Allocation allocation() {
        ClusterShare share = new ClusterShare(cluster.index, cluster.count, cluster.wasAlone);
        if (generator != null) {
            return new WorkerAllocation(
                    generator.settings.settings(share),
                    SpecFields.timeMs("spec.generator.horizon", generator.horizon),
                    SpecFields.timeMs("spec.generator.fence", generator.fence),
                    WorkerIdRanges.parse(generator.usedWorkerIds));
        }
        Pool ranges = requireNonNull(pool, "a ledger has a generator or a pool");
        return new RangeAllocation(
                ranges.settings.settings(share),
                Long.parseLong(ranges.counter),
                Long.parseLong(ranges.limit),
                SpecFields.timeMs("spec.pool.limitAt", ranges.limitAt));
    }
}
