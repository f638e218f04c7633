package dev.firn.client;

import dev.firn.model.encoding.PublicForm;
import dev.firn.model.settings.Layout;
import dev.firn.model.settings.PoolSettings;
import dev.firn.model.settings.Settings;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/** Issues the IDs of {@link Firn#inMemory} from one counter that all names share. */
final class CountingIssuer implements LocalIssuer {
    /**
     * The counter starts beyond the integers that a double holds exactly, so that a test notices code that rounds or
     * narrows IDs.
     */
    private final AtomicLong last = new AtomicLong(1L << 53);

    @Override
    public long nextRawId(String name) {
        return last.incrementAndGet();
    }

    /** Skips ahead to an ID that is in the shard under any number of shardBits, since no layout is known. */
    @Override
    public long nextRawIdInShard(String name, long shard) {
        long size = 1L << Layout.MAX_SHARD_BITS;
        return last.updateAndGet(id -> (id / size + 1) * size + shard % size);
    }

    @Override
    public Settings settings(String name) {
        return PoolSettings.DEFAULT;
    }

    @Override
    public PublicForm form(String name) {
        return PublicForm.PLAIN;
    }

    @Override
    public SidecarStatus status() {
        return new SidecarStatus(Map.of(), "Unknown");
    }
}
