image:
  # The images are REGISTRY/firn-operator:TAG and REGISTRY/firn-sidecar:TAG.
  # The default matches the archives that images/build writes, once they are loaded onto the nodes.
  registry: localhost
  # The chart's appVersion if empty.
  tag: ""
  pullPolicy: IfNotPresent

operator:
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
