package dev.firn.model;

/** A sidecar's three ports, which follow each other. */
public record SidecarPorts(int http) {
    public static final SidecarPorts DEFAULT = new SidecarPorts(7410);
    public static final int MAX_HTTP = 65_533;

    /** The port for probes, metrics and the status page. */
    public int status() {
        return http + 1;
    }

    public int redis() {
        return http + 2;
    }

    public boolean contains(int port) {
        return port >= http && port <= redis();
    }
}
