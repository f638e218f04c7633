# Generated from the Java types in crds/. Do not edit.
apiVersion: "apiextensions.k8s.io/v1"
kind: "CustomResourceDefinition"
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "Prune=false,Delete=false"
    helm.sh/resource-policy: "keep"
  name: "segmentpools.firn.dev"
spec:
  group: "firn.dev"
  names:
    kind: "SegmentPool"
    categories:
    - "firn"
    plural: "segmentpools"
    shortNames:
    - "segpool"
    singular: "segmentpool"
  scope: "Namespaced"
  versions:
  - additionalPrinterColumns:
    - jsonPath: ".status.conditions[?(@.type==\"Ready\")].status"
      name: "Ready"
      type: "string"
    - jsonPath: ".status.conditions[?(@.type==\"Ready\")].reason"
      name: "Reason"
      type: "string"
    - jsonPath: ".status.counter"
      name: "Counter"
      type: "string"
    - jsonPath: ".status.used"
      name: "Used"
      type: "string"
    - jsonPath: ".status.conditions[?(@.type==\"Ready\")].message"
      name: "Message"
      priority: 1
      type: "string"
    - jsonPath: ".metadata.creationTimestamp"
      name: "Age"
      type: "date"
    name: "v1alpha1"
    schema:
      openAPIV3Schema:
        description: "Counter IDs, handed to pods in ranges."
        properties:
          spec:
            default: {}
            description: "Every field is optional."
            properties:
              allowedNamespaces:
                description: "Namespaces whose pods may draw from it, besides its\
                  \ own."
                items:
                  pattern: "^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$"
                  type: "string"
                maxItems: 256
                type: "array"
              bufferDuration:
                default: "10m"
                description: "How much of its recent demand a pod keeps in hand, from\
                  \ 1s to 1h."
                maxLength: 44
                pattern: "^([0-9]{1,9}(ms|s|m|h)){1,4}$"
                type: "string"
              max:
                anyOf:
                - type: "integer"
                - type: "string"
                description: "The last ID; 9223372036854775807 by default."
                maxLength: 19
                pattern: "^0*[1-9][0-9]{0,18}$"
                x-kubernetes-int-or-string: true
                x-kubernetes-validations:
                - message: "use 1 to 9223372036854775807, in quotes if above 9007199254740992"
                  rule: "type(self) == int ? self >= 1 && self <= 9007199254740992\
                    \ : size(self) < 19 || self <= '9223372036854775807'"
              maxRate:
                anyOf:
                - type: "integer"
                - type: "string"
                description: "IDs per second over all pods; 10000 by default with\
                  \ a start, else 1000000. Without a start it may only rise."
                maxLength: 19
                pattern: "^0*[1-9][0-9]{0,18}$"
                x-kubernetes-int-or-string: true
                x-kubernetes-validations:
                - message: "use 1 to 9223372036854775807, in quotes if above 9007199254740992"
                  rule: "type(self) == int ? self >= 1 && self <= 9007199254740992\
                    \ : size(self) < 19 || self <= '9223372036854775807'"
              start:
                anyOf:
                - type: "integer"
                - type: "string"
                description: "The first ID. Omit it unless you need small numbers:\
                  \ without it the pool starts from the date, which is safe even if\
                  \ all cluster state is lost. Lowering it has no effect."
                maxLength: 19
                pattern: "^0*[1-9][0-9]{0,18}$"
                x-kubernetes-int-or-string: true
                x-kubernetes-validations:
                - message: "use 1 to 9223372036854775807, in quotes if above 9007199254740992"
                  rule: "type(self) == int ? self >= 1 && self <= 9007199254740992\
                    \ : size(self) < 19 || self <= '9223372036854775807'"
              step:
                description: "Bounds on the size of one range."
                properties:
                  max:
                    anyOf:
                    - type: "integer"
                    - type: "string"
                    description: "The largest range; 100000000 by default."
                    maxLength: 19
                    pattern: "^0*[1-9][0-9]{0,18}$"
                    x-kubernetes-int-or-string: true
                    x-kubernetes-validations:
                    - message: "use 1 to 9223372036854775807, in quotes if above 9007199254740992"
                      rule: "type(self) == int ? self >= 1 && self <= 9007199254740992\
                        \ : size(self) < 19 || self <= '9223372036854775807'"
                  min:
                    anyOf:
                    - type: "integer"
                    - type: "string"
                    description: "The smallest range, unless the pool is nearly spent\
                      \ or at its maxRate; 1000 by default."
                    maxLength: 19
                    pattern: "^0*[1-9][0-9]{0,18}$"
                    x-kubernetes-int-or-string: true
                    x-kubernetes-validations:
                    - message: "use 1 to 9223372036854775807, in quotes if above 9007199254740992"
                      rule: "type(self) == int ? self >= 1 && self <= 9007199254740992\
                        \ : size(self) < 19 || self <= '9223372036854775807'"
                type: "object"
                x-kubernetes-validations:
                - message: "min is above max: swap them"
                  rule: "!has(self.min) || !has(self.max) || int(self.min) <= int(self.max)"
                - message: "use steps of 1 to 1000000000000"
                  rule: "(!has(self.min) || int(self.min) <= 1000000000000) && (!has(self.max)\
                    \ || int(self.max) <= 1000000000000)"
            type: "object"
            x-kubernetes-validations:
            - fieldPath: ".start"
              message: "is above max: lower it or raise max"
              rule: "!has(self.start) || !has(self.max) || int(self.start) <= int(self.max)"
            - fieldPath: ".maxRate"
              message: "use 1 to 1000000000"
              rule: "!has(self.maxRate) || int(self.maxRate) <= 1000000000"
            - fieldPath: ".bufferDuration"
              message: "use 1s to 1h"
              rule: "!has(self.bufferDuration) || (duration(self.bufferDuration) >=\
                \ duration('1s') && duration(self.bufferDuration) <= duration('1h'))"
          status:
            description: "Derived from the ledger and the Leases."
            properties:
              conditions:
                description: "Whether it grants, and whether over 75% of it is used."
                items:
                  properties:
                    lastTransitionTime:
                      description: "When the status last changed."
                      type: "string"
                    message:
                      description: "The cause and the remedy."
                      type: "string"
                    observedGeneration:
                      description: "The generation of the spec that this describes."
                      type: "integer"
                    reason:
                      description: "The cause, as one CamelCase word."
                      type: "string"
                    status:
                      description: "True or False."
                      type: "string"
                    type:
                      description: "Ready, or RunningOut."
                      type: "string"
                  required:
                  - "lastTransitionTime"
                  - "message"
                  - "observedGeneration"
                  - "reason"
                  - "status"
                  - "type"
                  type: "object"
                type: "array"
              counter:
                description: "The last ID handed to a pod, up to a minute ago. Only\
                  \ a copy: the IdLedger decides."
                type: "string"
              used:
                description: "The share of the IDs from start to max that is gone."
                type: "string"
            type: "object"
        type: "object"
        x-kubernetes-validations:
        - message: "metadata.name must be 1 to 63 lower-case letters, digits and inner\
            \ hyphens"
          rule: "self.metadata.name.matches('^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$')"
    served: true
    storage: true
    subresources:
      status: {}
