image:
  # The images are REGISTRY/firn-operator:TAG and REGISTRY/firn-sidecar:TAG.
  # The default matches the archives that tools/images/build writes, once they are loaded onto the nodes.
  registry: localhost
  # The chart's appVersion if empty.
  tag: ""
  pullPolicy: IfNotPresent
  # Names of Secrets. They are added to annotated pods too, so each such namespace needs them.
  pullSecrets: []

# For several clusters that apply the same manifests. Count and index are frozen at each resource's first grant.
cluster:
  # The same in every cluster. Leave spares.
  count: 1
  # From 0 to count - 1, and different in every cluster.
  index: 0
  # Set it in the first cluster when it grows from a count of 1. See docs/clusters.md.
  wasAlone: false

# The DNS suffix of Services. Only pods with dnsPolicy None need it, to find the operator.
clusterDomain: cluster.local

# A new pool with a start waits for "firn start", since a rebuilt cluster cannot tell that it has issued IDs before.
# Turn it off only where the data is thrown away with the cluster.
confirmNewPools: true

# The operator may read Secrets of these names, in any namespace: scrambling keys, and credentials for store.sql.
secretNames: [firn]

sql:
  # The databases that a pool's store.sql may name, as HOST:PORT.
  hosts: []

operator:
  # Every replica serves. With two, losing one interrupts nothing.
  replicas: 2
  # Where the API server calls the webhook. A private GKE cluster lets it reach only 443 and 10250.
  # On EKS Fargate the kubelet has 10250 in every pod, so choose another, such as 10260.
  webhookPort: 10250
  resources:
    requests: {cpu: 100m, memory: 256Mi}
    limits: {memory: 384Mi}
  # If empty, the chart makes a class of its own, above ordinary workloads, since annotated pods cannot start without it.
  priorityClassName: ""
  nodeSelector: {}
  tolerations: []
  affinity: {}
  # How often each replica replaces its serving key and certificate.
  certificateRenewal: 24h

sidecar:
  # Added to every annotated pod. Annotations such as firn.dev/memory-request override them.
  resources:
    requests: {cpu: 10m, memory: 96Mi}
    limits: {memory: 128Mi}
  # Its CPU limit where it needs one and none is set: in a pod of the Guaranteed class, or under a quota or a LimitRange.
  guaranteedCpu: 250m
  # Annotates pods so that grants and probes go around Istio's and Linkerd's proxies. Those annotations replace the
  # mesh's own lists of skipped ports. Turn it off if your proxies are native sidecars, or you have no mesh.
  bypassMesh: true

# Relays chronyd's tracking report to the sidecars on each node. Without it they read the kernel's view of the clock.
# It uses the host's network, so the release's namespace must allow privileged pods.
chronyRelay:
  enabled: false
  # Opened on each node's address.
  port: 7413
  # chronyd's command port on the node's loopback.
  chronyPort: 323
  resources:
    requests: {cpu: 5m, memory: 80Mi}
    limits: {memory: 128Mi}

monitoring:
  # PodMonitors and a PrometheusRule, for the Prometheus Operator.
  podMonitors: false
  rules: false
  # A ConfigMap with the label grafana_dashboard.
  dashboard: false
  # Put on those objects, for your Prometheus to select them by.
  labels: {}
  # Where you keep a copy of docs/alerts.md. Each alert links to its section.
  runbookUrl: docs/alerts.md

# For clusters that deny traffic by default.
networkPolicy:
  # Lets in grants, the webhook and scrapes, and lets the operator out to DNS, the API server and sql.hosts' ports.
  enabled: false
  apiServerPorts: [443, 6443]
  # Namespaces whose annotated pods are let out to the operator, and in to their status port. List only those that
  # already deny by default, since a policy isolates the pods that it selects.
  namespaces: []
