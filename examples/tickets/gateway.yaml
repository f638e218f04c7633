# The service calls a gateway, and Firn adds nothing to its pod.
spec:
  template:
    metadata:
      annotations:
        firn.dev/ids: null
        firn.dev/mode: null
    spec:
      containers:
        - name: app
          env:
            - {name: FIRN_URL, value: "http://gateway:7410"}
            - name: FIRN_KEY
              valueFrom:
                secretKeyRef: {name: tickets, key: firn-key}
