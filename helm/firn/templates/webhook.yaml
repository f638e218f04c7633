apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: firn
  labels: {{- include "firn.labels" . | nindent 4 }}
webhooks:
  - name: inject.firn.dev
    # The operator adds the caBundle.
    clientConfig:
      service: {name: firn-operator, namespace: {{ .Release.Namespace | quote }}, path: /inject}
    rules:
      - {apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE], scope: Namespaced}
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values: [kube-system, {{ .Release.Namespace | quote }}]
    # Only annotated pods wait for the operator, and they would be useless without their sidecar.
    matchConditions:
      - name: annotated
        expression: has(object.metadata.annotations) && 'firn.dev/ids' in object.metadata.annotations
    failurePolicy: Fail
    reinvocationPolicy: IfNeeded
    sideEffects: None
    admissionReviewVersions: [v1]
