package dev.firn.granter.store;

import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The right to issue the IDs of a pool with {@code ordering: Global}. It is kept in the ledger, so that one compare-and-swap
 * covers both the lease and a range. Every later release must read its text.
 *
 * @param renewalId new at each write
 * @param holder empty once the lease is released
 * @param address where the other gateway replicas reach the holder
 * @param floor the counter when the holder took over
 * @param counter the counter at this write. If the ledger shows another, someone else has moved it since
 */
public record OrderingLease(String renewalId, Optional<Holder> holder, String address, long floor, long counter) {
    public boolean isHeldBy(Holder other) {
        return holder.equals(Optional.of(other));
    }

    static OrderingLease parse(String text) {
        Map<String, String> fields = TextFields.parse(text);
        Optional<Holder> holder = Optional.ofNullable(fields.get("token"))
                .map(token -> new Holder(
                        new Holder.Pod(
                                TextFields.take(fields, "namespace"),
                                TextFields.take(fields, "pod"),
                                TextFields.take(fields, "uid")),
                        token));
        return new OrderingLease(
                TextFields.take(fields, "renewal"),
                holder,
                TextFields.take(fields, "address"),
                TextFields.number(TextFields.take(fields, "floor")),
                TextFields.number(TextFields.take(fields, "counter")));
    }

    String format() {
        Map<String, Object> fields =
                new TreeMap<>(Map.of("renewal", renewalId, "address", address, "floor", floor, "counter", counter));
        holder.ifPresent(it -> fields.putAll(Map.of(
                "namespace",
                it.pod().namespace(),
                "pod",
                it.pod().name(),
                "uid",
                it.pod().uid(),
                "token",
                it.token())));
        return TextFields.format(fields);
    }
}
