apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "firn.metadata" (list . "firn-operator") | nindent 2 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "firn.selector" "operator" | nindent 6 }}
{{- if not .Values.operator.priorityClassName }}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: firn-operator
  labels: {{- include "firn.labels" . | nindent 4 }}
value: 1000000
description: Pods with Firn's annotation cannot start without its operator.
{{- end }}
