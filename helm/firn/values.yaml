image:
  # The images are REGISTRY/firn-operator:TAG and REGISTRY/firn-sidecar:TAG.
  # The default matches the archives that images/build writes, once they are loaded onto the nodes.
  registry: localhost
  # The chart's appVersion if empty.
  tag: ""
  pullPolicy: IfNotPresent

# For several clusters that apply the same manifests. Both are frozen at each resource's first grant.
cluster:
  # The same in every cluster. Leave spares.
  count: 1
  # From 0 to count - 1, and different in every cluster.
  index: 0
  # Set it in the first cluster when it grows from a count of 1. See docs/clusters.md.
  wasAlone: false

# The operator may read Secrets of these names, in any namespace: scrambling keys, and credentials for store.sql.
secretNames: [firn]

sql:
  # The databases that a pool's store.sql may name, as HOST:PORT.
  hosts: []

operator:
  # How often each replica replaces its serving key and certificate.
  certificateRenewal: 24h
  # Every replica serves. With two, losing one interrupts nothing.
  replicas: 2
  resources:
    requests: {cpu: 100m, memory: 256Mi}
    limits: {memory: 384Mi}

sidecar:
  # Added to every annotated pod.
  resources:
    requests: {cpu: 10m, memory: 96Mi}
    limits: {memory: 128Mi}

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
