# The service's own JVM holds the grants, and the pod gets no sidecar.
spec:
  template:
    metadata:
      annotations:
        firn.dev/mode: embedded
