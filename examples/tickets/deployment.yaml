# The service with a sidecar. embedded.yaml and gateway.yaml are patches of this file.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: tickets
spec:
  selector:
    matchLabels: {app: tickets}
  template:
    metadata:
      labels: {app: tickets}
      annotations:
        firn.dev/ids: orders, tickets
    spec:
      containers:
        - name: app
          image: YOUR-IMAGE # with Java 17 or later, and the jars of target/ in /app/tickets
          command: [java, -cp, /app/tickets/*, dev.firn.examples.tickets.TicketsApplication]
          readinessProbe:
            httpGet: {path: /actuator/health/readiness, port: 8080}
            periodSeconds: 1
          securityContext:
            runAsNonRoot: true
            runAsUser: 1000
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
          volumeMounts: [{name: tmp, mountPath: /tmp}]
      volumes: [{name: tmp, emptyDir: {}}]
