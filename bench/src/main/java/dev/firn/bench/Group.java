package dev.firn.bench;

import java.util.List;

/** Measurements that share a set-up. A group starts what it needs, and stops it before it returns. */
interface Group {
    List<Row> measure(Rounds rounds) throws Exception;
}
