# A pod for tests to run commands in. It has a token of its own for the operator, as a curious application could.
apiVersion: v1
kind: Pod
metadata:
  name: ${name}
  annotations: ${annotations}
spec:
  terminationGracePeriodSeconds: 5
  securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
  containers:
    - name: app
      image: ${toolbox}
      command: [sh, -c, "trap exit TERM; sleep 3600 & wait"]
      securityContext: {runAsUser: 4321, allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
      volumeMounts: [{name: token, mountPath: /token}, {name: work, mountPath: /work}]
  volumes:
    - {name: work, emptyDir: {}}
    - name: token
      projected: {sources: [{serviceAccountToken: {audience: firn.dev, path: token}}]}
