package dev.firn.bench;

import java.util.List;

/**
 * A group of measurements that share a set-up. It starts the servers that it needs, and stops them before it returns.
 */
interface Benchmark {
    List<ReportRow> measure(Rounds rounds) throws Exception;
}
