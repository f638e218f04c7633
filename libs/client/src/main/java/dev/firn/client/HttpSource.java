package dev.firn.client;

import java.time.Duration;
import java.util.OptionalLong;

/** Draws from a sidecar or a gateway. Each fetcher has its own connection, so that no name waits behind another. */
record HttpSource(ServerAddress address) implements IdSource {
    @Override
    public BatchFetcher rawIds(String name, ScramblePolicy policy) {
        return new HttpBatchFetcher(name, policy, address, MonotonicClock.SYSTEM);
    }

    @Override
    public BatchFetcher scrambledIds(String name, IdConverter converter) {
        HttpBatchFetcher http = new HttpBatchFetcher(name, ScramblePolicy.DRAW_RAW, address, MonotonicClock.SYSTEM);
        return new BatchFetcher() {
            @Override
            public Batch fetch(int count) {
                return http.fetchScrambled(count, converter.form());
            }

            @Override
            public void disconnect() {
                http.disconnect();
            }

            @Override
            public void close() {
                http.close();
            }
        };
    }

    @Override
    public BatchFetcher shardZeroIds(String name) {
        return new HttpBatchFetcher(name, ScramblePolicy.DRAW_RAW, OptionalLong.of(0), address, MonotonicClock.SYSTEM);
    }

    @Override
    public IdConverter converter(String name, Duration timeout) {
        return new HttpIdConverter(name, address, timeout);
    }

    @Override
    public SidecarStatus status() {
        try (HttpApi api = new HttpApi(address, BufferedFirn.STATUS_TIMEOUT)) {
            return api.status();
        }
    }
}
