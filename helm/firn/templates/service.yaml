apiVersion: v1
kind: Service
metadata:
  name: firn-operator
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "firn.labels" . | nindent 4 }}
spec:
  selector: {{- include "firn.selector" "operator" | nindent 4 }}
  ports:
    - {name: https, port: 443, targetPort: https}
