package dev.firn.sidecar.http;

import io.vertx.core.http.HttpConnection;

/** Closes connections beyond a number, over all the servers that share it. */
public final class ConnectionLimit {
    private final int max;
    private final int idleTimeoutS;
    private int open;
    private long refused;

    private ConnectionLimit(int max, int idleTimeoutS) {
        this.max = max;
        this.idleTimeoutS = idleTimeoutS;
    }

    /** For the pod's own containers. The idle time outlasts that of usual client pools, so the client closes first. */
    public static ConnectionLimit forCallers() {
        return new ConnectionLimit(2_048, 300);
    }

    /** For a port that other pods can reach. */
    public static ConnectionLimit forNetwork() {
        return new ConnectionLimit(512, 10);
    }

    int idleTimeoutS() {
        return idleTimeoutS;
    }

    int open() {
        return open;
    }

    long refused() {
        return refused;
    }

    void admit(HttpConnection connection) {
        if (open == max) {
            refused++;
            connection.close();
        } else {
            open++;
            connection.closeHandler(closed -> open--);
        }
    }
}
