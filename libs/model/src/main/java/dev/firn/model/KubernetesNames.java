package dev.firn.model;

/**
 * The fixed names of what Firn puts in a cluster. The chart and the operator create these objects, and
 * {@code firn doctor} finds them again. Running pods rely on the names, so they never change.
 */
public final class KubernetesNames {
    /** The name of the operator's Deployment and of its Service. */
    public static final String OPERATOR = "firn-operator";

    /** The Service's port for sidecars. Only Firn uses it, so a service mesh can be told to bypass it. */
    public static final int GRANT_PORT = 7414;

    public static final String WEBHOOK_CONFIGURATION = "firn";
    public static final String WEBHOOK = "inject.firn.dev";
    public static final String WEBHOOK_PATH = "/inject";

    /** The Secret in the operator's namespace that holds the certificate authority. */
    public static final String CA_SECRET = "firn-ca";

    public static final String CLUSTER_INDEX_VARIABLE = "FIRN_CLUSTER_INDEX";
    public static final String CLUSTER_COUNT_VARIABLE = "FIRN_CLUSTER_COUNT";

    /** The label that the webhook puts on each pod that it sets up, in either mode. */
    public static final String INJECTED_LABEL = "firn.dev/injected";

    /** The pod's annotation that chooses the mode. The webhook also gives an embedded pod a label of this name. */
    public static final String MODE = "firn.dev/mode";

    public static final String SIDECAR_MODE = "sidecar";
    public static final String EMBEDDED_MODE = "embedded";

    public static final String SIDECAR_CONTAINER = "firn";
    public static final String SIDECAR_STATUS_PORT = "firn-status";
    public static final String SIDECAR_PORT_VARIABLE = "FIRN_PORT";
    public static final String SIDECAR_CA_VARIABLE = "FIRN_OPERATOR_CA";

    private KubernetesNames() {}
}
