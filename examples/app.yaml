# Logs an order number and a ticket number every second. Apply shop.yaml to the same namespace.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: checkout
spec:
  replicas: 2
  selector:
    matchLabels: {app: checkout}
  template:
    metadata:
      labels: {app: checkout}
      annotations:
        firn.dev/ids: orders, tickets # all that Firn needs
    spec:
      containers:
        - name: app
          image: curlimages/curl:8.11.1
          command:
            - sh
            - -c
            - |
              trap exit TERM
              while true; do
                echo "order $(curl -fsS "$FIRN_URL/v1/ids/orders")" \
                  "ticket $(curl -fsS --unix-socket "$FIRN_SOCKET" http://firn/v1/ids/tickets)"
                sleep 1
              done
          securityContext:
            runAsNonRoot: true
            runAsUser: 1000
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
