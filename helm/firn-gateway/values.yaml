# What the gateway serves, each entry as in the annotation firn.dev/ids: orders, pay=billing/payments, or "*" for all in
# its namespace. A new replica is ready once it has IDs for each listed name.
ids: []

keys:
  # A Secret in this namespace, each entry of which is a YAML file of keys. See docs/gateway.md. Edits need no restart.
  secretName: ""

# For callers who present no key, such as Leaf's. Anyone who can reach the Service can draw these, and so use them up.
anonymous:
  names: []
  # As a key's limits: idsPerSecond, connections, waitingRequests and memoryMiB. All anonymous callers share them.
  limits: {}

tls:
  # A Secret of type kubernetes.io/tls. With it, HTTP and the Redis protocol speak only TLS. A renewal needs no restart.
  secretName: ""

image:
  # The image is REGISTRY/firn-sidecar:TAG. Use the same values as for the chart firn.
  registry: localhost
  # The chart's appVersion if empty.
  tag: ""
  pullPolicy: IfNotPresent
  # Names of Secrets.
  pullSecrets: []

# Deployment, or DaemonSet for one replica on each node, which alone serves the callers on that node.
kind: Deployment
# For a Deployment with no autoscaling. With two, losing one interrupts nothing.
replicas: 2

# Scales a Deployment by its CPU. It needs the metrics server.
autoscaling:
  enabled: false
  minReplicas: 2
  # Each replica takes one workerId of each generator.
  maxReplicas: 8
  # Of resources.requests.cpu.
  targetCpuPercent: 70

disruptionBudget:
  # How many replicas of a Deployment a drain of nodes may stop at once.
  maxUnavailable: 1

# How long a replica that is told to stop goes on serving, while the Service and load balancers learn of that. At most 25.
drainSeconds: 5

service:
  # ClusterIP, or LoadBalancer or NodePort for callers outside the cluster.
  type: ClusterIP
  # Leaf's callers expect 8080, and Tinyid's 9999.
  httpPort: 7410
  # 0 leaves the Redis protocol out of the Service.
  redisPort: 7412
  # For NodePort and LoadBalancer. Kubernetes picks one for 0.
  httpNodePort: 0
  redisNodePort: 0
  # For LoadBalancer: the CIDRs that may connect. All may if it is empty.
  loadBalancerSourceRanges: []
  # Such as your cloud's annotation for an internal load balancer.
  annotations: {}

monitoring:
  # The status port asks for no key, so its metrics number the resources, and it has no status page. This names them.
  showNames: false

networkPolicy:
  # For a namespace that denies traffic by default. Lets callers in, and the replicas out to DNS, the operator and each other.
  enabled: false
  # Who may call, as the "from" of a NetworkPolicy. Anyone may if it is empty.
  from: []

# One replica uses at most about one core. Keep the memory limit at 512Mi or more.
resources:
  requests: {cpu: 250m, memory: 192Mi}
  limits: {memory: 512Mi}
priorityClassName: ""
nodeSelector: {}
tolerations: []
affinity: {}
podAnnotations: {}
podLabels: {}
