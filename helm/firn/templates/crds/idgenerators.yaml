# Generated from the Java types in crds/. Do not edit.
apiVersion: "apiextensions.k8s.io/v1"
kind: "CustomResourceDefinition"
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "Prune=false,Delete=false"
    helm.sh/resource-policy: "keep"
  name: "idgenerators.firn.dev"
spec:
  group: "firn.dev"
  names:
    kind: "IdGenerator"
    categories:
    - "firn"
    plural: "idgenerators"
    shortNames:
    - "idgen"
    singular: "idgenerator"
  scope: "Namespaced"
  versions:
  - additionalPrinterColumns:
    - jsonPath: ".status.conditions[?(@.type==\"Ready\")].status"
      name: "Ready"
      type: "string"
    - jsonPath: ".status.conditions[?(@.type==\"Ready\")].reason"
      name: "Reason"
      type: "string"
    - jsonPath: ".status.workers"
      name: "Workers"
      type: "string"
    - jsonPath: ".status.layoutEndsAt"
      name: "Ends"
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
        description: "Snowflake IDs: a time, a workerId leased to one pod, and a sequence."
        properties:
          spec:
            default: {}
            description: "Every field is optional."
            properties:
              above:
                anyOf:
                - type: "integer"
                - type: "string"
                description: "Every ID is greater than this; 0 by default. It is refused\
                  \ until the layout has passed it."
                maxLength: 19
                pattern: "^[0-9]{1,19}$"
                x-kubernetes-int-or-string: true
                x-kubernetes-validations:
                - message: "use 0 to 9223372036854775807, in quotes if above 9007199254740992"
                  rule: "type(self) == int ? self >= 0 && self <= 9007199254740992\
                    \ : size(self) < 19 || self <= '9223372036854775807'"
              aliases:
                description: "Further names, such as order_id or User.Profile: up\
                  \ to 128 characters of any script. They are case-sensitive."
                items:
                  pattern: "^[^\\p{Cc}\\p{Cs}\\x{FFFD}]{1,128}$"
                  type: "string"
                maxItems: 16
                type: "array"
              allowedNamespaces:
                description: "Namespaces whose pods may draw from it, besides its\
                  \ own."
                items:
                  pattern: "^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$"
                  type: "string"
                maxItems: 256
                type: "array"
              clock:
                default: {}
                description: "How a sidecar treats its node's clock. Uniqueness never\
                  \ depends on it."
                properties:
                  maxLead:
                    default: "1s"
                    description: "How far a burst may borrow ticks from the future,\
                      \ up to 1m."
                    maxLength: 44
                    pattern: "^([0-9]{1,9}(ms|s|m|h)){1,4}$"
                    type: "string"
                  maxSkew:
                    default: "5s"
                    description: "How far the node's clock may be from the operator's\
                      \ before it is ignored, from 100ms to 1m."
                    maxLength: 44
                    pattern: "^([0-9]{1,9}(ms|s|m|h)){1,4}$"
                    type: "string"
                  maxWait:
                    default: "100ms"
                    description: "The largest step back that Wait sits out, up to\
                      \ 1s."
                    maxLength: 44
                    pattern: "^([0-9]{1,9}(ms|s|m|h)){1,4}$"
                    type: "string"
                  onRollback:
                    default: "Continue"
                    description: "When the node's clock steps back: Continue with\
                      \ rising IDs, Wait up to maxWait, or Reject until it catches\
                      \ up."
                    enum:
                    - "Continue"
                    - "Reject"
                    - "Wait"
                    type: "string"
                  requireSync:
                    default: false
                    description: "Refuse IDs unless the node's clock is known to be\
                      \ synchronized."
                    type: "boolean"
                type: "object"
                x-kubernetes-validations:
                - fieldPath: ".maxWait"
                  message: "use 0ms to 1s"
                  rule: "!has(self.maxWait) || (duration(self.maxWait) <= duration('1s'))"
                - fieldPath: ".maxLead"
                  message: "use 0ms to 1m"
                  rule: "!has(self.maxLead) || (duration(self.maxLead) <= duration('1m'))"
                - fieldPath: ".maxSkew"
                  message: "use 100ms to 1m"
                  rule: "!has(self.maxSkew) || (duration(self.maxSkew) >= duration('100ms')\
                    \ && duration(self.maxSkew) <= duration('1m'))"
              encoding:
                description: "How IDs look in public. Frozen once an ID may have been\
                  \ issued."
                properties:
                  checkCharacter:
                    description: "Adds a character after the last digit, by which\
                      \ decoding rejects one wrong character or two swapped neighbours."
                    type: "boolean"
                  format:
                    default: "Decimal"
                    description: "Base32 is Crockford's. It and Base62 have a fixed\
                      \ width, so that they sort."
                    enum:
                    - "Base32"
                    - "Base62"
                    - "Decimal"
                    type: "string"
                  prefix:
                    description: "Put before every ID, as in ord_."
                    pattern: "^[-_A-Za-z0-9]{0,32}$"
                    type: "string"
                  scramble:
                    description: "Permutes IDs with a key, so that they show neither\
                      \ order nor volume. They are still not secrets."
                    properties:
                      fingerprint:
                        description: "sha256: and the first 16 hexadecimal digits\
                          \ of the key's SHA-256. It pins the key, since another would\
                          \ repeat IDs."
                        pattern: "^sha256:[0-9a-f]{16}$"
                        type: "string"
                      min:
                        anyOf:
                        - type: "integer"
                        - type: "string"
                        description: "The lowest number that IDs are scrambled to.\
                          \ Required if start is above 1 or above is set; otherwise\
                          \ 1."
                        maxLength: 19
                        pattern: "^0*[1-9][0-9]{0,18}$"
                        x-kubernetes-int-or-string: true
                        x-kubernetes-validations:
                        - message: "use 1 to 9223372036854775807, in quotes if above\
                            \ 9007199254740992"
                          rule: "type(self) == int ? self >= 1 && self <= 9007199254740992\
                            \ : size(self) < 19 || self <= '9223372036854775807'"
                      secretRef:
                        description: "Where the key is: 16 or more characters."
                        properties:
                          key:
                            description: "A key of that Secret."
                            pattern: "^[-._A-Za-z0-9]{1,253}$"
                            type: "string"
                          name:
                            description: "A Secret in the resource's namespace. The\
                              \ chart's secretNames must list it."
                            pattern: "^[a-z0-9]([-.a-z0-9]{0,251}[a-z0-9])?$"
                            type: "string"
                        required:
                        - "key"
                        - "name"
                        type: "object"
                    required:
                    - "fingerprint"
                    - "secretRef"
                    type: "object"
                  template:
                    description: "The text around {number}. A dated pool's must also\
                      \ show its period, as in ORD-{yyyy}{MM}{dd}-{number}."
                    maxLength: 48
                    pattern: "^([-_./A-Za-z0-9]|[{](yyyy|MM|dd|number)[}])+$"
                    type: "string"
                  width:
                    description: "Pads the number with zeros to this many characters.\
                      \ A pool's max is by default the highest ID that fits."
                    maximum: 19.0
                    minimum: 1.0
                    type: "integer"
                type: "object"
                x-kubernetes-validations:
                - fieldPath: ".width"
                  message: "use 1 to 19 for Decimal, to 13 for Base32, and to 11 for\
                    \ Base62"
                  rule: "!has(self.width) || self.width <= {'Decimal': 19, 'Base32':\
                    \ 13, 'Base62': 11}[self.format]"
                - fieldPath: ".template"
                  message: "write {number} once, and otherwise only {yyyy}, {MM},\
                    \ {dd}, letters, digits and - _ . /, in at most 48 characters"
                  rule: "!has(self.template) || self.template.split('{number}').size()\
                    \ == 2"
                - fieldPath: ".prefix"
                  message: "cannot be combined with a template: write it at the start\
                    \ of the template"
                  rule: "!has(self.template) || !has(self.prefix) || self.prefix ==\
                    \ ''"
              layout:
                default: {}
                description: "How an ID's bits are divided. Frozen once an ID may\
                  \ have been issued."
                properties:
                  epoch:
                    anyOf:
                    - type: "integer"
                    - type: "string"
                    description: "When tick 0 began: a time in RFC 3339, or milliseconds\
                      \ since 1970 in 12 or 13 digits. It must be in the past."
                    pattern: "^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(\\\
                      .[0-9]{1,3})?(Z|[-+][0-9]{2}:[0-9]{2})$|^[1-9][0-9]{11,12}$"
                    x-kubernetes-int-or-string: true
                    x-kubernetes-validations:
                    - message: "write a time such as 2026-01-01T00:00:00Z, or milliseconds\
                        \ since 1970 in 12 or 13 digits"
                      rule: "type(self) == int ? self >= 100000000000 && self <= 9999999999999\
                        \ : true"
                  order:
                    description: "The fields below the timestamp, from high bits to\
                      \ low."
                    enum:
                    - "SequenceWorker"
                    - "WorkerSequence"
                    type: "string"
                  preset:
                    default: "Default"
                    description: "The layout that the other fields override. Default\
                      \ is 41/10/12 bits of 1 ms from 2026-01-01T00:00:00Z."
                    enum:
                    - "CosId"
                    - "Default"
                    - "JsSafe"
                    - "Leaf"
                    - "MyBatisPlus"
                    - "ShardingSphere"
                    - "Sonyflake"
                    - "Twitter"
                    - "UidGenerator"
                    type: "string"
                  sequenceBits:
                    description: "Bits for the sequence. They decide a pod's IDs per\
                      \ tick."
                    maximum: 30.0
                    minimum: 1.0
                    type: "integer"
                  shardBits:
                    description: "The lowest bits, for a shard that each request must\
                      \ give. They come out of the preset's sequenceBits unless that\
                      \ is set. None by default."
                    maximum: 16.0
                    minimum: 0.0
                    type: "integer"
                  tick:
                    description: "The unit of the timestamp, from 1ms to 1s."
                    maxLength: 44
                    pattern: "^([0-9]{1,9}(ms|s|m|h)){1,4}$"
                    type: "string"
                  timestampBits:
                    description: "Bits for the tick. They decide when the layout runs\
                      \ out."
                    maximum: 62.0
                    minimum: 1.0
                    type: "integer"
                  workerBits:
                    description: "Bits for the workerId. They decide how many pods\
                      \ can draw at once."
                    maximum: 30.0
                    minimum: 0.0
                    type: "integer"
                type: "object"
                x-kubernetes-validations:
                - message: "timestampBits + workerBits + sequenceBits + shardBits\
                    \ (the preset's unless set) exceed the 63 bits of a positive ID:\
                    \ lower one of them"
                  rule: "(has(self.timestampBits) ? self.timestampBits : {'Default':\
                    \ 41, 'JsSafe': 41, 'Twitter': 41, 'Leaf': 41, 'MyBatisPlus':\
                    \ 41, 'Sonyflake': 39, 'ShardingSphere': 41, 'CosId': 41, 'UidGenerator':\
                    \ 28}[has(self.preset) ? self.preset : 'Default']) + (has(self.workerBits)\
                    \ ? self.workerBits : {'Default': 10, 'JsSafe': 6, 'Twitter':\
                    \ 10, 'Leaf': 10, 'MyBatisPlus': 10, 'Sonyflake': 16, 'ShardingSphere':\
                    \ 10, 'CosId': 10, 'UidGenerator': 22}[has(self.preset) ? self.preset\
                    \ : 'Default']) + (has(self.sequenceBits) ? self.sequenceBits\
                    \ : {'Default': 12, 'JsSafe': 6, 'Twitter': 12, 'Leaf': 12, 'MyBatisPlus':\
                    \ 12, 'Sonyflake': 8, 'ShardingSphere': 12, 'CosId': 12, 'UidGenerator':\
                    \ 13}[has(self.preset) ? self.preset : 'Default']) + (has(self.shardBits)\
                    \ && has(self.sequenceBits) ? self.shardBits : 0) <= 63"
                - fieldPath: ".epoch"
                  message: "is needed, since the epoch of UidGenerator ran out in\
                    \ 2024: give the one that your system uses"
                  rule: "has(self.epoch) || !has(self.preset) || self.preset != 'UidGenerator'"
                - fieldPath: ".tick"
                  message: "use 1ms to 1s"
                  rule: "!has(self.tick) || (duration(self.tick) >= duration('1ms')\
                    \ && duration(self.tick) <= duration('1s'))"
                - fieldPath: ".shardBits"
                  message: "leaves none of the preset's sequenceBits: lower it, or\
                    \ set sequenceBits and take the bits from another field"
                  rule: "!has(self.shardBits) || has(self.sequenceBits) || self.shardBits\
                    \ < (has(self.sequenceBits) ? self.sequenceBits : {'Default':\
                    \ 12, 'JsSafe': 6, 'Twitter': 12, 'Leaf': 12, 'MyBatisPlus': 12,\
                    \ 'Sonyflake': 8, 'ShardingSphere': 12, 'CosId': 12, 'UidGenerator':\
                    \ 13}[has(self.preset) ? self.preset : 'Default'])"
              leaseDuration:
                default: "10m"
                description: "How far ahead a workerId is reserved, from 10s to 1h.\
                  \ A pod outlasts the operator by 80% of this."
                maxLength: 44
                pattern: "^([0-9]{1,9}(ms|s|m|h)){1,4}$"
                type: "string"
              workers:
                description: "The part of the worker space to lease. All of it by\
                  \ default."
                properties:
                  max:
                    description: "The highest workerId; by default the highest that\
                      \ fits workerBits."
                    maximum: 1.073741823E9
                    minimum: 0.0
                    type: "integer"
                  min:
                    description: "The lowest workerId; 0 by default."
                    maximum: 1.073741823E9
                    minimum: 0.0
                    type: "integer"
                type: "object"
                x-kubernetes-validations:
                - message: "min is above max: swap them"
                  rule: "!has(self.min) || !has(self.max) || self.min <= self.max"
            type: "object"
            x-kubernetes-validations:
            - fieldPath: ".leaseDuration"
              message: "use 10s to 1h"
              rule: "!has(self.leaseDuration) || (duration(self.leaseDuration) >=\
                \ duration('10s') && duration(self.leaseDuration) <= duration('1h'))"
            - fieldPath: ".workers"
              message: "does not fit layout.workerBits (the preset's unless set):\
                \ lower it or raise workerBits"
              rule: "!has(self.workers) || [has(self.workers.min) ? self.workers.min\
                \ : 0, has(self.workers.max) ? self.workers.max : 0].max() < [1, 2,\
                \ 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384,\
                \ 32768, 65536, 131072, 262144, 524288, 1048576, 2097152, 4194304,\
                \ 8388608, 16777216, 33554432, 67108864, 134217728, 268435456, 536870912,\
                \ 1073741824][has(self.layout) ? (has(self.layout.workerBits) ? self.layout.workerBits\
                \ : {'Default': 10, 'JsSafe': 6, 'Twitter': 10, 'Leaf': 10, 'MyBatisPlus':\
                \ 10, 'Sonyflake': 16, 'ShardingSphere': 10, 'CosId': 10, 'UidGenerator':\
                \ 22}[has(self.layout.preset) ? self.layout.preset : 'Default']) :\
                \ 10]"
            - fieldPath: ".encoding.scramble.min"
              message: "is needed where IDs do not begin at 1: keep it at 1 if the\
                \ resource has scrambled from there before, and otherwise set it to\
                \ the first ID, to stay clear of older ones"
              rule: "!has(self.encoding) || !has(self.encoding.scramble) || has(self.encoding.scramble.min)\
                \ || !has(self.above) || int(self.above) == 0"
            - fieldPath: ".encoding.template"
              message: "must show the period and no other date, or two IDs could print\
                \ alike: write {yyyy} once for a Year, also {MM} for a Month, also\
                \ {dd} for a Day, and none of them without spec.period"
              rule: "!has(self.encoding) || !has(self.encoding.template) || !self.encoding.template.matches('[{](yyyy|MM|dd)[}]')"
            - fieldPath: ".encoding.width"
              message: "is too narrow for the IDs of spec.layout: raise it, or use\
                \ a pool for short IDs"
              rule: "!has(self.encoding) || !has(self.encoding.width) || {'Decimal':\
                \ [0, 3, 6, 9, 13, 16, 19, 23, 26, 29, 33, 36, 39, 43, 46, 49, 53,\
                \ 56, 59, 63], 'Base32': [0, 5, 10, 15, 20, 25, 30, 35, 40, 45, 50,\
                \ 55, 60, 63, 63, 63, 63, 63, 63, 63], 'Base62': [0, 5, 11, 17, 23,\
                \ 29, 35, 41, 47, 53, 59, 63, 63, 63, 63, 63, 63, 63, 63, 63]}[self.encoding.format][self.encoding.width]\
                \ >= (!has(self.layout) ? 63 : (has(self.layout.timestampBits) ? self.layout.timestampBits\
                \ : {'Default': 41, 'JsSafe': 41, 'Twitter': 41, 'Leaf': 41, 'MyBatisPlus':\
                \ 41, 'Sonyflake': 39, 'ShardingSphere': 41, 'CosId': 41, 'UidGenerator':\
                \ 28}[has(self.layout.preset) ? self.layout.preset : 'Default']) +\
                \ (has(self.layout.workerBits) ? self.layout.workerBits : {'Default':\
                \ 10, 'JsSafe': 6, 'Twitter': 10, 'Leaf': 10, 'MyBatisPlus': 10, 'Sonyflake':\
                \ 16, 'ShardingSphere': 10, 'CosId': 10, 'UidGenerator': 22}[has(self.layout.preset)\
                \ ? self.layout.preset : 'Default']) + (has(self.layout.sequenceBits)\
                \ ? self.layout.sequenceBits : {'Default': 12, 'JsSafe': 6, 'Twitter':\
                \ 12, 'Leaf': 12, 'MyBatisPlus': 12, 'Sonyflake': 8, 'ShardingSphere':\
                \ 12, 'CosId': 12, 'UidGenerator': 13}[has(self.layout.preset) ? self.layout.preset\
                \ : 'Default']) + (has(self.layout.shardBits) && has(self.layout.sequenceBits)\
                \ ? self.layout.shardBits : 0))"
            - fieldPath: ".encoding.scramble"
              message: "cannot be used with spec.layout.shardBits, since a scrambled\
                \ ID is no longer in its shard: remove one of them"
              rule: "!has(self.encoding) || !has(self.encoding.scramble) || !has(self.layout)\
                \ || !has(self.layout.shardBits) || self.layout.shardBits == 0"
          status:
            description: "Derived from the ledger and the Leases."
            properties:
              conditions:
                description: "Whether it grants, and whether its layout ends within\
                  \ a year."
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
              layoutEndsAt:
                description: "When the layout runs out of ticks."
                type: "string"
              workers:
                description: "How many workerIds are leased, out of how many."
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
