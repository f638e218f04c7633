# For helm test. It takes a sidecar's whole path: the image, DNS, the Service, TLS and the check of its token.
apiVersion: v1
kind: Pod
metadata:
  {{- include "firn.metadata" (list . "firn-test") | nindent 2 }}
    {{- include "firn.selector" "test" | nindent 4 }}
    sidecar.istio.io/inject: "false"
  annotations:
    helm.sh/hook: test
    helm.sh/hook-delete-policy: before-hook-creation
    linkerd.io/inject: disabled
spec:
  restartPolicy: Never
  automountServiceAccountToken: false
  enableServiceLinks: false
  nodeSelector: {kubernetes.io/os: linux}
  {{- include "firn.pullSecrets" . | nindent 2 }}
  containers:
    - name: ping
      image: {{ include "firn.image" (list . "sidecar") | quote }}
      imagePullPolicy: {{ .Values.image.pullPolicy }}
      args: [ping]
      env:
        - {name: FIRN_OPERATOR_URL, value: "https://firn-operator.{{ .Release.Namespace }}.svc:7414"}
        - name: FIRN_OPERATOR_CA
          valueFrom:
            secretKeyRef: {name: firn-ca, key: tls.crt}
      resources: {{- toYaml .Values.sidecar.resources | nindent 8 }}
      securityContext: {{- include "firn.restricted" . | nindent 8 }}
      volumeMounts:
        - {name: token, mountPath: /var/run/secrets/firn.dev, readOnly: true}
  volumes:
    - name: token
      projected:
        sources:
          - serviceAccountToken: {audience: firn.dev, path: token}
