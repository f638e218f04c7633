apiVersion: v1
kind: Service
metadata: {{- include "firn.metadata" (list . "firn-operator") | nindent 2 }}
spec:
  selector: {{- include "firn.selector" "operator" | nindent 4 }}
  ports:
    - {name: webhook, port: 443, targetPort: https}
    - {name: grants, port: 7414, targetPort: https}
