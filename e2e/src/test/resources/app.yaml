apiVersion: apps/v1
kind: Deployment
metadata: {name: ${name}}
spec:
  replicas: ${replicas}
  selector: {matchLabels: {app: ${name}}}
  strategy: {rollingUpdate: {maxSurge: 50%, maxUnavailable: 50%}}
  template:
    metadata:
      labels: {app: ${name}}
      annotations: ${annotations}
    spec:
      # On a busy machine, time to hand in the last round and still leave some for the sidecar.
      terminationGracePeriodSeconds: 60
      # With one UID and one process list, a test can signal any JVM from the application's container.
      shareProcessNamespace: true
      securityContext: {runAsNonRoot: true, runAsUser: 1000, seccompProfile: {type: RuntimeDefault}}
      containers:
        - name: app
          image: ${image}
          command: [sh, -c, ${script}]
          env:
            - {name: NAMES, value: "${names}"}
            - {name: BATCH, value: "${batch}"}
            - {name: COLLECTOR, value: "${collector}"}
            - {name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
            - {name: POD_UID, valueFrom: {fieldRef: {fieldPath: metadata.uid}}}
          # With no request at all, a pod that has no sidecar would starve beside those that have one.
          resources: {requests: {cpu: 10m}}
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
          volumeMounts: [{name: work, mountPath: /work}]
      volumes: [{name: work, emptyDir: {medium: Memory}}]
