apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: firn
  labels: {{- include "firn.labels" . | nindent 4 }}
webhooks:
  - name: inject.firn.dev
    # The operator adds the caBundle.
    clientConfig:
      service:
        name: firn-operator
        namespace: {{ .Release.Namespace | quote }}
        port: {{ include "firn.webhookPort" . }}
        path: /inject
    rules:
      - {apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE], scope: Namespaced}
    # There is no namespaceSelector, since AKS writes its own and Helm would then refuse to upgrade.
    matchConditions:
      - name: not-in-a-system-namespace
        expression: >-
          !(request.namespace in ['kube-system', '{{ .Release.Namespace }}']) ||
          (request.namespace == '{{ .Release.Namespace }}' && has(object.metadata.name) && object.metadata.name == 'firn-test')
      # Only annotated pods wait for the operator, and they would be useless without what it adds.
      - name: annotated
        expression: >-
          has(object.metadata.annotations) &&
          ('firn.dev/ids' in object.metadata.annotations || 'firn.dev/mode' in object.metadata.annotations)
    failurePolicy: Fail
    # The second call undoes what Istio does to the sidecar's probes.
    reinvocationPolicy: IfNeeded
    sideEffects: None
    admissionReviewVersions: [v1]
