# Generated from the Java types in crds/. Do not edit.
apiVersion: "apiextensions.k8s.io/v1"
kind: "CustomResourceDefinition"
metadata:
  annotations:
    argocd.argoproj.io/sync-options: "Prune=false,Delete=false"
    helm.sh/resource-policy: "keep"
  name: "idledgers.firn.dev"
spec:
  group: "firn.dev"
  names:
    kind: "IdLedger"
    plural: "idledgers"
    singular: "idledger"
  scope: "Cluster"
  versions:
  - additionalPrinterColumns:
    - jsonPath: ".spec.declared"
      name: "Declared"
      type: "boolean"
    - jsonPath: ".spec.doubt"
      name: "Doubt"
      type: "string"
    - jsonPath: ".spec.pool.counter"
      name: "Counter"
      type: "string"
    - jsonPath: ".spec.generator.horizon"
      name: "Horizon"
      type: "string"
    - jsonPath: ".spec.heartbeat"
      name: "Heartbeat"
      type: "date"
    - jsonPath: ".metadata.creationTimestamp"
      name: "Age"
      type: "date"
    name: "v1alpha1"
    schema:
      openAPIV3Schema:
        description: "What one IdGenerator or SegmentPool has reserved. It outlives\
          \ the resource. Only the operator writes it."
        properties:
          spec:
            description: "The allocation state. It is not in status, which restores\
              \ drop."
            properties:
              cluster:
                description: "This cluster's share, from the chart's values."
                properties:
                  count:
                    description: "How many shares there are."
                    type: "integer"
                  index:
                    description: "Which share this cluster has."
                    type: "integer"
                  wasAlone:
                    description: "Whether a resource that began in a single cluster\
                      \ may narrow to this share."
                    type: "boolean"
                required:
                - "count"
                - "index"
                - "wasAlone"
                type: "object"
              conflict:
                description: "How the resource's spec differs in a frozen setting."
                type: "string"
              declared:
                description: "Whether the resource exists."
                type: "boolean"
              doubt:
                description: "Why more may have been granted than it shows. Only recovery\
                  \ clears it."
                enum:
                - "None"
                - "Replaced"
                - "Rewound"
                type: "string"
              frozen:
                description: "Whether anything may have been granted."
                type: "boolean"
              generator:
                description: "Set for an IdGenerator."
                properties:
                  fence:
                    description: "No grant starts before this."
                    pattern: "^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(\\\
                      .[0-9]{1,3})?(Z|[-+][0-9]{2}:[0-9]{2})$"
                    type: "string"
                  horizon:
                    description: "No Lease's ceiling has passed this."
                    pattern: "^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(\\\
                      .[0-9]{1,3})?(Z|[-+][0-9]{2}:[0-9]{2})$"
                    type: "string"
                  settings:
                    description: "The spec in force, with its defaults."
                    properties:
                      above:
                        anyOf:
                        - type: "integer"
                        - type: "string"
                        description: "Every ID is greater than this; 0 by default.\
                          \ It is refused until the layout has passed it."
                        maxLength: 19
                        pattern: "^[0-9]{1,19}$"
                        x-kubernetes-int-or-string: true
                        x-kubernetes-validations:
                        - message: "use 0 to 9223372036854775807, in quotes if above\
                            \ 9007199254740992"
                          rule: "type(self) == int ? self >= 0 && self <= 9007199254740992\
                            \ : size(self) < 19 || self <= '9223372036854775807'"
                      aliases:
                        description: "Further names, such as order_id or User.Profile:\
                          \ up to 128 characters of any script. They are case-sensitive."
                        items:
                          pattern: "^[^\\p{Cc}\\p{Cs}\\x{FFFD}]{1,128}$"
                          type: "string"
                        maxItems: 16
                        type: "array"
                      allowedNamespaces:
                        description: "Namespaces whose pods may draw from it, besides\
                          \ its own."
                        items:
                          pattern: "^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$"
                          type: "string"
                        maxItems: 256
                        type: "array"
                      clock:
                        default: {}
                        description: "How a sidecar treats its node's clock. Uniqueness\
                          \ never depends on it."
                        properties:
                          maxLead:
                            default: "1s"
                            description: "How far a burst may borrow ticks from the\
                              \ future, up to 1m."
                            maxLength: 44
                            pattern: "^([0-9]{1,9}(ms|s|m|h)){1,4}$"
                            type: "string"
                          maxSkew:
                            default: "5s"
                            description: "How far the node's clock may be from the\
                              \ operator's before it is ignored, from 100ms to 1m."
                            maxLength: 44
                            pattern: "^([0-9]{1,9}(ms|s|m|h)){1,4}$"
                            type: "string"
                          maxWait:
                            default: "100ms"
                            description: "The largest step back that Wait sits out,\
                              \ up to 1s."
                            maxLength: 44
                            pattern: "^([0-9]{1,9}(ms|s|m|h)){1,4}$"
                            type: "string"
                          onRollback:
                            default: "Continue"
                            description: "When the node's clock steps back: Continue\
                              \ with rising IDs, Wait up to maxWait, or Reject until\
                              \ it catches up."
                            enum:
                            - "Continue"
                            - "Reject"
                            - "Wait"
                            type: "string"
                          requireSync:
                            default: false
                            description: "Refuse IDs unless the node's clock is known\
                              \ to be synchronized."
                            type: "boolean"
                        type: "object"
                        x-kubernetes-validations:
                        - fieldPath: ".maxWait"
                          message: "use 0ms to 1s"
                          rule: "!has(self.maxWait) || (duration(self.maxWait) <=\
                            \ duration('1s'))"
                        - fieldPath: ".maxLead"
                          message: "use 0ms to 1m"
                          rule: "!has(self.maxLead) || (duration(self.maxLead) <=\
                            \ duration('1m'))"
                        - fieldPath: ".maxSkew"
                          message: "use 100ms to 1m"
                          rule: "!has(self.maxSkew) || (duration(self.maxSkew) >=\
                            \ duration('100ms') && duration(self.maxSkew) <= duration('1m'))"
                      encoding:
                        description: "How IDs look in public. Frozen once an ID may\
                          \ have been issued."
                        properties:
                          checkCharacter:
                            description: "Adds a character after the last digit, by\
                              \ which decoding rejects one wrong character or two\
                              \ swapped neighbours."
                            type: "boolean"
                          format:
                            default: "Decimal"
                            description: "Base32 is Crockford's. It and Base62 have\
                              \ a fixed width, so that they sort."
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
                            description: "Permutes IDs with a key, so that they show\
                              \ neither order nor volume. They are still not secrets."
                            properties:
                              fingerprint:
                                description: "sha256: and the first 16 hexadecimal\
                                  \ digits of the key's SHA-256. It pins the key,\
                                  \ since another would repeat IDs."
                                pattern: "^sha256:[0-9a-f]{16}$"
                                type: "string"
                              min:
                                anyOf:
                                - type: "integer"
                                - type: "string"
                                description: "The lowest number that IDs are scrambled\
                                  \ to. Required if start is above 1 or above is set;\
                                  \ otherwise 1."
                                maxLength: 19
                                pattern: "^0*[1-9][0-9]{0,18}$"
                                x-kubernetes-int-or-string: true
                                x-kubernetes-validations:
                                - message: "use 1 to 9223372036854775807, in quotes\
                                    \ if above 9007199254740992"
                                  rule: "type(self) == int ? self >= 1 && self <=\
                                    \ 9007199254740992 : size(self) < 19 || self <=\
                                    \ '9223372036854775807'"
                              secretRef:
                                description: "Where the key is: 16 or more characters."
                                properties:
                                  key:
                                    description: "A key of that Secret."
                                    pattern: "^[-._A-Za-z0-9]{1,253}$"
                                    type: "string"
                                  name:
                                    description: "A Secret in the resource's namespace.\
                                      \ The chart's secretNames must list it."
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
                            description: "The text around {number}. A dated pool's\
                              \ must also show its period, as in ORD-{yyyy}{MM}{dd}-{number}."
                            maxLength: 48
                            pattern: "^([-_./A-Za-z0-9]|[{](yyyy|MM|dd|number)[}])+$"
                            type: "string"
                          width:
                            description: "Pads the number with zeros to this many\
                              \ characters. A pool's max is by default the highest\
                              \ ID that fits."
                            maximum: 19.0
                            minimum: 1.0
                            type: "integer"
                        type: "object"
                        x-kubernetes-validations:
                        - fieldPath: ".width"
                          message: "use 1 to 19 for Decimal, to 13 for Base32, and\
                            \ to 11 for Base62"
                          rule: "!has(self.width) || self.width <= {'Decimal': 19,\
                            \ 'Base32': 13, 'Base62': 11}[self.format]"
                        - fieldPath: ".template"
                          message: "write {number} once, and otherwise only {yyyy},\
                            \ {MM}, {dd}, letters, digits and - _ . /, in at most\
                            \ 48 characters"
                          rule: "!has(self.template) || self.template.split('{number}').size()\
                            \ == 2"
                        - fieldPath: ".prefix"
                          message: "cannot be combined with a template: write it at\
                            \ the start of the template"
                          rule: "!has(self.template) || !has(self.prefix) || self.prefix\
                            \ == ''"
                      layout:
                        default: {}
                        description: "How an ID's bits are divided. Frozen once an\
                          \ ID may have been issued."
                        properties:
                          epoch:
                            anyOf:
                            - type: "integer"
                            - type: "string"
                            description: "When tick 0 began: a time in RFC 3339, or\
                              \ milliseconds since 1970 in 12 or 13 digits. It must\
                              \ be in the past."
                            pattern: "^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(\\\
                              .[0-9]{1,3})?(Z|[-+][0-9]{2}:[0-9]{2})$|^[1-9][0-9]{11,12}$"
                            x-kubernetes-int-or-string: true
                            x-kubernetes-validations:
                            - message: "write a time such as 2026-01-01T00:00:00Z,\
                                \ or milliseconds since 1970 in 12 or 13 digits"
                              rule: "type(self) == int ? self >= 100000000000 && self\
                                \ <= 9999999999999 : true"
                          order:
                            description: "The fields below the timestamp, from high\
                              \ bits to low."
                            enum:
                            - "SequenceWorker"
                            - "WorkerSequence"
                            type: "string"
                          preset:
                            default: "Default"
                            description: "The layout that the other fields override.\
                              \ Default is 41/10/12 bits of 1 ms from 2026-01-01T00:00:00Z."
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
                            description: "Bits for the sequence. They decide a pod's\
                              \ IDs per tick."
                            maximum: 30.0
                            minimum: 1.0
                            type: "integer"
                          shardBits:
                            description: "The lowest bits, for a shard that each request\
                              \ must give. They come out of the preset's sequenceBits\
                              \ unless that is set. None by default."
                            maximum: 16.0
                            minimum: 0.0
                            type: "integer"
                          tick:
                            description: "The unit of the timestamp, from 1ms to 1s."
                            maxLength: 44
                            pattern: "^([0-9]{1,9}(ms|s|m|h)){1,4}$"
                            type: "string"
                          timestampBits:
                            description: "Bits for the tick. They decide when the\
                              \ layout runs out."
                            maximum: 62.0
                            minimum: 1.0
                            type: "integer"
                          workerBits:
                            description: "Bits for the workerId. They decide how many\
                              \ pods can draw at once."
                            maximum: 30.0
                            minimum: 0.0
                            type: "integer"
                        type: "object"
                        x-kubernetes-validations:
                        - message: "timestampBits + workerBits + sequenceBits + shardBits\
                            \ (the preset's unless set) exceed the 63 bits of a positive\
                            \ ID: lower one of them"
                          rule: "(has(self.timestampBits) ? self.timestampBits : {'Default':\
                            \ 41, 'JsSafe': 41, 'Twitter': 41, 'Leaf': 41, 'MyBatisPlus':\
                            \ 41, 'Sonyflake': 39, 'ShardingSphere': 41, 'CosId':\
                            \ 41, 'UidGenerator': 28}[has(self.preset) ? self.preset\
                            \ : 'Default']) + (has(self.workerBits) ? self.workerBits\
                            \ : {'Default': 10, 'JsSafe': 6, 'Twitter': 10, 'Leaf':\
                            \ 10, 'MyBatisPlus': 10, 'Sonyflake': 16, 'ShardingSphere':\
                            \ 10, 'CosId': 10, 'UidGenerator': 22}[has(self.preset)\
                            \ ? self.preset : 'Default']) + (has(self.sequenceBits)\
                            \ ? self.sequenceBits : {'Default': 12, 'JsSafe': 6, 'Twitter':\
                            \ 12, 'Leaf': 12, 'MyBatisPlus': 12, 'Sonyflake': 8, 'ShardingSphere':\
                            \ 12, 'CosId': 12, 'UidGenerator': 13}[has(self.preset)\
                            \ ? self.preset : 'Default']) + (has(self.shardBits) &&\
                            \ has(self.sequenceBits) ? self.shardBits : 0) <= 63"
                        - fieldPath: ".epoch"
                          message: "is needed, since the epoch of UidGenerator ran\
                            \ out in 2024: give the one that your system uses"
                          rule: "has(self.epoch) || !has(self.preset) || self.preset\
                            \ != 'UidGenerator'"
                        - fieldPath: ".tick"
                          message: "use 1ms to 1s"
                          rule: "!has(self.tick) || (duration(self.tick) >= duration('1ms')\
                            \ && duration(self.tick) <= duration('1s'))"
                        - fieldPath: ".shardBits"
                          message: "leaves none of the preset's sequenceBits: lower\
                            \ it, or set sequenceBits and take the bits from another\
                            \ field"
                          rule: "!has(self.shardBits) || has(self.sequenceBits) ||\
                            \ self.shardBits < (has(self.sequenceBits) ? self.sequenceBits\
                            \ : {'Default': 12, 'JsSafe': 6, 'Twitter': 12, 'Leaf':\
                            \ 12, 'MyBatisPlus': 12, 'Sonyflake': 8, 'ShardingSphere':\
                            \ 12, 'CosId': 12, 'UidGenerator': 13}[has(self.preset)\
                            \ ? self.preset : 'Default'])"
                      leaseDuration:
                        default: "10m"
                        description: "How far ahead a workerId is reserved, from 10s\
                          \ to 1h. A pod outlasts the operator by 80% of this."
                        maxLength: 44
                        pattern: "^([0-9]{1,9}(ms|s|m|h)){1,4}$"
                        type: "string"
                      workers:
                        description: "The part of the worker space to lease. All of\
                          \ it by default."
                        properties:
                          max:
                            description: "The highest workerId; by default the highest\
                              \ that fits workerBits."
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
                      rule: "!has(self.leaseDuration) || (duration(self.leaseDuration)\
                        \ >= duration('10s') && duration(self.leaseDuration) <= duration('1h'))"
                    - fieldPath: ".workers"
                      message: "does not fit layout.workerBits (the preset's unless\
                        \ set): lower it or raise workerBits"
                      rule: "!has(self.workers) || [has(self.workers.min) ? self.workers.min\
                        \ : 0, has(self.workers.max) ? self.workers.max : 0].max()\
                        \ < [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096,\
                        \ 8192, 16384, 32768, 65536, 131072, 262144, 524288, 1048576,\
                        \ 2097152, 4194304, 8388608, 16777216, 33554432, 67108864,\
                        \ 134217728, 268435456, 536870912, 1073741824][has(self.layout)\
                        \ ? (has(self.layout.workerBits) ? self.layout.workerBits\
                        \ : {'Default': 10, 'JsSafe': 6, 'Twitter': 10, 'Leaf': 10,\
                        \ 'MyBatisPlus': 10, 'Sonyflake': 16, 'ShardingSphere': 10,\
                        \ 'CosId': 10, 'UidGenerator': 22}[has(self.layout.preset)\
                        \ ? self.layout.preset : 'Default']) : 10]"
                    - fieldPath: ".encoding.scramble.min"
                      message: "is needed where IDs do not begin at 1: keep it at\
                        \ 1 if the resource has scrambled from there before, and otherwise\
                        \ set it to the first ID, to stay clear of older ones"
                      rule: "!has(self.encoding) || !has(self.encoding.scramble) ||\
                        \ has(self.encoding.scramble.min) || !has(self.above) || int(self.above)\
                        \ == 0"
                    - fieldPath: ".encoding.template"
                      message: "must show the period and no other date, or two IDs\
                        \ could print alike: write {yyyy} once for a Year, also {MM}\
                        \ for a Month, also {dd} for a Day, and none of them without\
                        \ spec.period"
                      rule: "!has(self.encoding) || !has(self.encoding.template) ||\
                        \ !self.encoding.template.matches('[{](yyyy|MM|dd)[}]')"
                    - fieldPath: ".encoding.width"
                      message: "is too narrow for the IDs of spec.layout: raise it,\
                        \ or use a pool for short IDs"
                      rule: "!has(self.encoding) || !has(self.encoding.width) || {'Decimal':\
                        \ [0, 3, 6, 9, 13, 16, 19, 23, 26, 29, 33, 36, 39, 43, 46,\
                        \ 49, 53, 56, 59, 63], 'Base32': [0, 5, 10, 15, 20, 25, 30,\
                        \ 35, 40, 45, 50, 55, 60, 63, 63, 63, 63, 63, 63, 63], 'Base62':\
                        \ [0, 5, 11, 17, 23, 29, 35, 41, 47, 53, 59, 63, 63, 63, 63,\
                        \ 63, 63, 63, 63, 63]}[self.encoding.format][self.encoding.width]\
                        \ >= (!has(self.layout) ? 63 : (has(self.layout.timestampBits)\
                        \ ? self.layout.timestampBits : {'Default': 41, 'JsSafe':\
                        \ 41, 'Twitter': 41, 'Leaf': 41, 'MyBatisPlus': 41, 'Sonyflake':\
                        \ 39, 'ShardingSphere': 41, 'CosId': 41, 'UidGenerator': 28}[has(self.layout.preset)\
                        \ ? self.layout.preset : 'Default']) + (has(self.layout.workerBits)\
                        \ ? self.layout.workerBits : {'Default': 10, 'JsSafe': 6,\
                        \ 'Twitter': 10, 'Leaf': 10, 'MyBatisPlus': 10, 'Sonyflake':\
                        \ 16, 'ShardingSphere': 10, 'CosId': 10, 'UidGenerator': 22}[has(self.layout.preset)\
                        \ ? self.layout.preset : 'Default']) + (has(self.layout.sequenceBits)\
                        \ ? self.layout.sequenceBits : {'Default': 12, 'JsSafe': 6,\
                        \ 'Twitter': 12, 'Leaf': 12, 'MyBatisPlus': 12, 'Sonyflake':\
                        \ 8, 'ShardingSphere': 12, 'CosId': 12, 'UidGenerator': 13}[has(self.layout.preset)\
                        \ ? self.layout.preset : 'Default']) + (has(self.layout.shardBits)\
                        \ && has(self.layout.sequenceBits) ? self.layout.shardBits\
                        \ : 0))"
                    - fieldPath: ".encoding.scramble"
                      message: "cannot be used with spec.layout.shardBits, since a\
                        \ scrambled ID is no longer in its shard: remove one of them"
                      rule: "!has(self.encoding) || !has(self.encoding.scramble) ||\
                        \ !has(self.layout) || !has(self.layout.shardBits) || self.layout.shardBits\
                        \ == 0"
                  usedWorkerIds:
                    description: "The workerIds ever granted, as in 0-7,12."
                    pattern: "^([0-9]+(-[0-9]+)?(,[0-9]+(-[0-9]+)?)*)?$"
                    type: "string"
                required:
                - "fence"
                - "horizon"
                - "settings"
                - "usedWorkerIds"
                type: "object"
              heartbeat:
                description: "Renewed twice a minute. An old one shows an outage or\
                  \ a restore."
                pattern: "^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(\\\
                  .[0-9]{1,3})?(Z|[-+][0-9]{2}:[0-9]{2})$"
                type: "string"
              pool:
                description: "Set for a SegmentPool."
                properties:
                  counter:
                    description: "The last ID reserved."
                    pattern: "^[0-9]{1,19}$"
                    type: "string"
                  limit:
                    description: "The counter may not pass this. It rises by maxRate\
                      \ a second."
                    pattern: "^[0-9]{1,19}$"
                    type: "string"
                  limitAt:
                    description: "The time that the limit is for."
                    pattern: "^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(\\\
                      .[0-9]{1,3})?(Z|[-+][0-9]{2}:[0-9]{2})$"
                    type: "string"
                  settings:
                    description: "The spec in force, with its defaults."
                    properties:
                      aliases:
                        description: "Further names, such as order_id or User.Profile:\
                          \ up to 128 characters of any script. They are case-sensitive."
                        items:
                          pattern: "^[^\\p{Cc}\\p{Cs}\\x{FFFD}]{1,128}$"
                          type: "string"
                        maxItems: 16
                        type: "array"
                      allowedNamespaces:
                        description: "Namespaces whose pods may draw from it, besides\
                          \ its own."
                        items:
                          pattern: "^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$"
                          type: "string"
                        maxItems: 256
                        type: "array"
                      bufferDuration:
                        default: "10m"
                        description: "How much of its recent demand a pod keeps in\
                          \ hand, from 1s to 1h."
                        maxLength: 44
                        pattern: "^([0-9]{1,9}(ms|s|m|h)){1,4}$"
                        type: "string"
                      encoding:
                        description: "How IDs look in public. Frozen once an ID may\
                          \ have been issued."
                        properties:
                          checkCharacter:
                            description: "Adds a character after the last digit, by\
                              \ which decoding rejects one wrong character or two\
                              \ swapped neighbours."
                            type: "boolean"
                          format:
                            default: "Decimal"
                            description: "Base32 is Crockford's. It and Base62 have\
                              \ a fixed width, so that they sort."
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
                            description: "Permutes IDs with a key, so that they show\
                              \ neither order nor volume. They are still not secrets."
                            properties:
                              fingerprint:
                                description: "sha256: and the first 16 hexadecimal\
                                  \ digits of the key's SHA-256. It pins the key,\
                                  \ since another would repeat IDs."
                                pattern: "^sha256:[0-9a-f]{16}$"
                                type: "string"
                              min:
                                anyOf:
                                - type: "integer"
                                - type: "string"
                                description: "The lowest number that IDs are scrambled\
                                  \ to. Required if start is above 1 or above is set;\
                                  \ otherwise 1."
                                maxLength: 19
                                pattern: "^0*[1-9][0-9]{0,18}$"
                                x-kubernetes-int-or-string: true
                                x-kubernetes-validations:
                                - message: "use 1 to 9223372036854775807, in quotes\
                                    \ if above 9007199254740992"
                                  rule: "type(self) == int ? self >= 1 && self <=\
                                    \ 9007199254740992 : size(self) < 19 || self <=\
                                    \ '9223372036854775807'"
                              secretRef:
                                description: "Where the key is: 16 or more characters."
                                properties:
                                  key:
                                    description: "A key of that Secret."
                                    pattern: "^[-._A-Za-z0-9]{1,253}$"
                                    type: "string"
                                  name:
                                    description: "A Secret in the resource's namespace.\
                                      \ The chart's secretNames must list it."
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
                            description: "The text around {number}. A dated pool's\
                              \ must also show its period, as in ORD-{yyyy}{MM}{dd}-{number}."
                            maxLength: 48
                            pattern: "^([-_./A-Za-z0-9]|[{](yyyy|MM|dd|number)[}])+$"
                            type: "string"
                          width:
                            description: "Pads the number with zeros to this many\
                              \ characters. A pool's max is by default the highest\
                              \ ID that fits."
                            maximum: 19.0
                            minimum: 1.0
                            type: "integer"
                        type: "object"
                        x-kubernetes-validations:
                        - fieldPath: ".width"
                          message: "use 1 to 19 for Decimal, to 13 for Base32, and\
                            \ to 11 for Base62"
                          rule: "!has(self.width) || self.width <= {'Decimal': 19,\
                            \ 'Base32': 13, 'Base62': 11}[self.format]"
                        - fieldPath: ".template"
                          message: "write {number} once, and otherwise only {yyyy},\
                            \ {MM}, {dd}, letters, digits and - _ . /, in at most\
                            \ 48 characters"
                          rule: "!has(self.template) || self.template.split('{number}').size()\
                            \ == 2"
                        - fieldPath: ".prefix"
                          message: "cannot be combined with a template: write it at\
                            \ the start of the template"
                          rule: "!has(self.template) || !has(self.prefix) || self.prefix\
                            \ == ''"
                      max:
                        anyOf:
                        - type: "integer"
                        - type: "string"
                        description: "The last ID; by default the highest that fits\
                          \ encoding.width, or 9223372036854775807."
                        maxLength: 19
                        pattern: "^0*[1-9][0-9]{0,18}$"
                        x-kubernetes-int-or-string: true
                        x-kubernetes-validations:
                        - message: "use 1 to 9223372036854775807, in quotes if above\
                            \ 9007199254740992"
                          rule: "type(self) == int ? self >= 1 && self <= 9007199254740992\
                            \ : size(self) < 19 || self <= '9223372036854775807'"
                      maxRate:
                        anyOf:
                        - type: "integer"
                        - type: "string"
                        description: "IDs per second over all pods; by default 1000000\
                          \ without a start, where it may only rise. With a start\
                          \ it is 10000, or the rate that would reach max in 90 days\
                          \ if that is lower."
                        maxLength: 19
                        pattern: "^0*[1-9][0-9]{0,18}$"
                        x-kubernetes-int-or-string: true
                        x-kubernetes-validations:
                        - message: "use 1 to 9223372036854775807, in quotes if above\
                            \ 9007199254740992"
                          rule: "type(self) == int ? self >= 1 && self <= 9007199254740992\
                            \ : size(self) < 19 || self <= '9223372036854775807'"
                      ordering:
                        description: "PerHolder, the default, lets IDs rise within\
                          \ each pod. Global makes them rise for all callers, who\
                          \ must then draw through a gateway."
                        enum:
                        - "Global"
                        - "PerHolder"
                        type: "string"
                      period:
                        description: "Makes a dated pool, whose IDs begin with the\
                          \ date and count from 1 in each day, month or year. A new\
                          \ one waits for firn start. Frozen once an ID may have been\
                          \ issued."
                        properties:
                          digits:
                            default: 6
                            description: "The digits of the number. With 6, a period\
                              \ has 999999 IDs."
                            maximum: 14.0
                            minimum: 1.0
                            type: "integer"
                          timeZone:
                            description: "Whose midnight counts, as in Asia/Shanghai\
                              \ or UTC."
                            maxLength: 64
                            pattern: "^[A-Za-z][-+_/A-Za-z0-9]{0,63}$"
                            type: "string"
                          unit:
                            description: "How often the number starts again at 1."
                            enum:
                            - "Day"
                            - "Month"
                            - "Year"
                            type: "string"
                        required:
                        - "timeZone"
                        - "unit"
                        type: "object"
                        x-kubernetes-validations:
                        - fieldPath: ".digits"
                          message: "use at most 10 for a Day, 12 for a Month and 14\
                            \ for a Year"
                          rule: "!has(self.digits) || self.digits <= (self.unit ==\
                            \ 'Day' ? 10 : self.unit == 'Month' ? 12 : 14)"
                        - fieldPath: ".timeZone"
                          message: "spec.period.timeZone is unknown: use a name of\
                            \ the IANA time zone database, such as Asia/Shanghai or\
                            \ UTC"
                          rule: "self.timeZone != 'Local' && timestamp('2026-01-01T00:00:00Z').getHours(self.timeZone)\
                            \ >= 0"
                      randomGaps:
                        description: "The most IDs skipped at random between two,\
                          \ to blur volume; 0 by default. Skipped IDs count towards\
                          \ maxRate."
                        maximum: 1000.0
                        minimum: 0.0
                        type: "integer"
                      start:
                        anyOf:
                        - type: "integer"
                        - type: "string"
                        description: "The first ID. Omit it unless you need small\
                          \ numbers: without it the pool starts from the date, which\
                          \ is safe even if all cluster state is lost. A new pool\
                          \ with it waits for firn start. Lowering it has no effect."
                        maxLength: 19
                        pattern: "^0*[1-9][0-9]{0,18}$"
                        x-kubernetes-int-or-string: true
                        x-kubernetes-validations:
                        - message: "use 1 to 9223372036854775807, in quotes if above\
                            \ 9007199254740992"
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
                            - message: "use 1 to 9223372036854775807, in quotes if\
                                \ above 9007199254740992"
                              rule: "type(self) == int ? self >= 1 && self <= 9007199254740992\
                                \ : size(self) < 19 || self <= '9223372036854775807'"
                          min:
                            anyOf:
                            - type: "integer"
                            - type: "string"
                            description: "The smallest range, unless the pool is nearly\
                              \ spent or at its maxRate; 1000 by default."
                            maxLength: 19
                            pattern: "^0*[1-9][0-9]{0,18}$"
                            x-kubernetes-int-or-string: true
                            x-kubernetes-validations:
                            - message: "use 1 to 9223372036854775807, in quotes if\
                                \ above 9007199254740992"
                              rule: "type(self) == int ? self >= 1 && self <= 9007199254740992\
                                \ : size(self) < 19 || self <= '9223372036854775807'"
                        type: "object"
                        x-kubernetes-validations:
                        - message: "min is above max: swap them"
                          rule: "!has(self.min) || !has(self.max) || int(self.min)\
                            \ <= int(self.max)"
                        - message: "use steps of 1 to 1000000000000"
                          rule: "(!has(self.min) || int(self.min) <= 1000000000000)\
                            \ && (!has(self.max) || int(self.max) <= 1000000000000)"
                      store:
                        description: "Also reserves every range in a database, to\
                          \ run beside an older system."
                        properties:
                          sql:
                            description: "A row of a table like Leaf's leaf_alloc,\
                              \ which Leaf may go on using."
                            properties:
                              caKey:
                                description: "For Verified: the key of the Secret\
                                  \ that holds a private CA's certificates, in PEM.\
                                  \ They replace the public CAs."
                                pattern: "^[-._A-Za-z0-9]{1,253}$"
                                type: "string"
                              database:
                                description: "The database that holds the table."
                                pattern: "^[-_A-Za-z0-9]{1,64}$"
                                type: "string"
                              dialect:
                                description: "The kind of database."
                                enum:
                                - "MariaDB"
                                - "MySQL"
                                - "PostgreSQL"
                                type: "string"
                              host:
                                description: "HOST:PORT of the primary. The chart's\
                                  \ sql.hosts must list it."
                                pattern: "^([-.A-Za-z0-9]{1,253}|\\[[0-9a-fA-F:]{2,45}\\\
                                  ]):[0-9]{1,5}$"
                                type: "string"
                              secretRef:
                                description: "A Secret with the keys username and\
                                  \ password."
                                properties:
                                  name:
                                    description: "A Secret in the resource's namespace.\
                                      \ The chart's secretNames must list it."
                                    pattern: "^[a-z0-9]([-.a-z0-9]{0,251}[a-z0-9])?$"
                                    type: "string"
                                required:
                                - "name"
                                type: "object"
                              table:
                                default: "leaf_alloc"
                                description: "A table with the columns biz_tag and\
                                  \ max_id."
                                pattern: "^([_A-Za-z][_A-Za-z0-9]{0,63}[.])?[_A-Za-z][_A-Za-z0-9]{0,63}$"
                                type: "string"
                              tag:
                                description: "The row's biz_tag."
                                maxLength: 128
                                minLength: 1
                                type: "string"
                              tls:
                                default: "Required"
                                description: "Required encrypts. Verified also checks\
                                  \ that the server's certificate names the host,\
                                  \ and is from a public CA or that of caKey."
                                enum:
                                - "Disabled"
                                - "Required"
                                - "Verified"
                                type: "string"
                            required:
                            - "database"
                            - "dialect"
                            - "host"
                            - "secretRef"
                            - "tag"
                            type: "object"
                            x-kubernetes-validations:
                            - fieldPath: ".caKey"
                              message: "is used only with tls: Verified: set that,\
                                \ or remove it"
                              rule: "!has(self.caKey) || (has(self.tls) && self.tls\
                                \ == 'Verified')"
                        required:
                        - "sql"
                        type: "object"
                    type: "object"
                    x-kubernetes-validations:
                    - fieldPath: ".start"
                      message: "is above max: lower it or raise max"
                      rule: "!has(self.start) || !has(self.max) || int(self.start)\
                        \ <= int(self.max)"
                    - fieldPath: ".maxRate"
                      message: "use 1 to 1000000000"
                      rule: "!has(self.maxRate) || int(self.maxRate) <= 1000000000"
                    - fieldPath: ".bufferDuration"
                      message: "use 1s to 1h"
                      rule: "!has(self.bufferDuration) || (duration(self.bufferDuration)\
                        \ >= duration('1s') && duration(self.bufferDuration) <= duration('1h'))"
                    - fieldPath: ".encoding.scramble.min"
                      message: "is needed where IDs do not begin at 1: keep it at\
                        \ 1 if the resource has scrambled from there before, and otherwise\
                        \ set it to the first ID, to stay clear of older ones"
                      rule: "!has(self.encoding) || !has(self.encoding.scramble) ||\
                        \ has(self.encoding.scramble.min) || !has(self.start) || int(self.start)\
                        \ == 1"
                    - fieldPath: ".ordering"
                      message: "cannot be Global with spec.store, since the other\
                        \ system would issue out of order: remove one of the two"
                      rule: "!has(self.ordering) || self.ordering != 'Global' || !has(self.store)"
                    - fieldPath: ".period"
                      message: "cannot be combined with start, max, store, encoding.scramble\
                        \ or ordering: Global: remove those, or the period"
                      rule: "!has(self.period) || !(has(self.start) || has(self.max)\
                        \ || has(self.store) || (has(self.ordering) && self.ordering\
                        \ == 'Global') || (has(self.encoding) && has(self.encoding.scramble)))"
                    - fieldPath: ".encoding.template"
                      message: "must show the period and no other date, or two IDs\
                        \ could print alike: write {yyyy} once for a Year, also {MM}\
                        \ for a Month, also {dd} for a Day, and none of them without\
                        \ spec.period"
                      rule: "!has(self.encoding) || !has(self.encoding.template) ||\
                        \ ['{yyyy}', '{MM}', '{dd}'].map(field, self.encoding.template.split(field).size()\
                        \ - 1) == (!has(self.period) ? [0, 0, 0] : self.period.unit\
                        \ == 'Year' ? [1, 0, 0] : self.period.unit == 'Month' ? [1,\
                        \ 1, 0] : [1, 1, 1])"
                    - fieldPath: ".encoding.format"
                      message: "must be Decimal in a template with a date: remove\
                        \ one of the two"
                      rule: "!has(self.period) || !has(self.encoding) || !has(self.encoding.template)\
                        \ || self.encoding.format == 'Decimal'"
                    - fieldPath: ".encoding.width"
                      message: "cannot be combined with spec.period: set spec.period.digits\
                        \ instead"
                      rule: "!has(self.period) || !has(self.encoding) || !has(self.encoding.width)"
                    - fieldPath: ".max"
                      message: "does not fit spec.encoding.width: lower it or raise\
                        \ the width"
                      rule: "!has(self.encoding) || !has(self.encoding.width) || !has(self.max)\
                        \ || int(self.max) <= {'Decimal': [0, 9, 99, 999, 9999, 99999,\
                        \ 999999, 9999999, 99999999, 999999999, 9999999999, 99999999999,\
                        \ 999999999999, 9999999999999, 99999999999999, 999999999999999,\
                        \ 9999999999999999, 99999999999999999, 999999999999999999,\
                        \ 9223372036854775807], 'Base32': [0, 31, 1023, 32767, 1048575,\
                        \ 33554431, 1073741823, 34359738367, 1099511627775, 35184372088831,\
                        \ 1125899906842623, 36028797018963967, 1152921504606846975,\
                        \ 9223372036854775807, 9223372036854775807, 9223372036854775807,\
                        \ 9223372036854775807, 9223372036854775807, 9223372036854775807,\
                        \ 9223372036854775807], 'Base62': [0, 61, 3843, 238327, 14776335,\
                        \ 916132831, 56800235583, 3521614606207, 218340105584895,\
                        \ 13537086546263551, 839299365868340223, 9223372036854775807,\
                        \ 9223372036854775807, 9223372036854775807, 9223372036854775807,\
                        \ 9223372036854775807, 9223372036854775807, 9223372036854775807,\
                        \ 9223372036854775807, 9223372036854775807]}[self.encoding.format][self.encoding.width]"
                    - fieldPath: ".start"
                      message: "does not fit spec.encoding.width: lower it or raise\
                        \ the width"
                      rule: "!has(self.encoding) || !has(self.encoding.width) || !has(self.start)\
                        \ || int(self.start) <= {'Decimal': [0, 9, 99, 999, 9999,\
                        \ 99999, 999999, 9999999, 99999999, 999999999, 9999999999,\
                        \ 99999999999, 999999999999, 9999999999999, 99999999999999,\
                        \ 999999999999999, 9999999999999999, 99999999999999999, 999999999999999999,\
                        \ 9223372036854775807], 'Base32': [0, 31, 1023, 32767, 1048575,\
                        \ 33554431, 1073741823, 34359738367, 1099511627775, 35184372088831,\
                        \ 1125899906842623, 36028797018963967, 1152921504606846975,\
                        \ 9223372036854775807, 9223372036854775807, 9223372036854775807,\
                        \ 9223372036854775807, 9223372036854775807, 9223372036854775807,\
                        \ 9223372036854775807], 'Base62': [0, 61, 3843, 238327, 14776335,\
                        \ 916132831, 56800235583, 3521614606207, 218340105584895,\
                        \ 13537086546263551, 839299365868340223, 9223372036854775807,\
                        \ 9223372036854775807, 9223372036854775807, 9223372036854775807,\
                        \ 9223372036854775807, 9223372036854775807, 9223372036854775807,\
                        \ 9223372036854775807, 9223372036854775807]}[self.encoding.format][self.encoding.width]"
                    - fieldPath: ".start"
                      message: "is needed with so narrow a spec.encoding.width, since\
                        \ a pool without it starts from the date: set it to 1"
                      rule: "!has(self.encoding) || !has(self.encoding.width) || has(self.start)\
                        \ || has(self.store) || has(self.period) || has(self.maxRate)\
                        \ || {'Decimal': [0, 9, 99, 999, 9999, 99999, 999999, 9999999,\
                        \ 99999999, 999999999, 9999999999, 99999999999, 999999999999,\
                        \ 9999999999999, 99999999999999, 999999999999999, 9999999999999999,\
                        \ 99999999999999999, 999999999999999999, 9223372036854775807],\
                        \ 'Base32': [0, 31, 1023, 32767, 1048575, 33554431, 1073741823,\
                        \ 34359738367, 1099511627775, 35184372088831, 1125899906842623,\
                        \ 36028797018963967, 1152921504606846975, 9223372036854775807,\
                        \ 9223372036854775807, 9223372036854775807, 9223372036854775807,\
                        \ 9223372036854775807, 9223372036854775807, 9223372036854775807],\
                        \ 'Base62': [0, 61, 3843, 238327, 14776335, 916132831, 56800235583,\
                        \ 3521614606207, 218340105584895, 13537086546263551, 839299365868340223,\
                        \ 9223372036854775807, 9223372036854775807, 9223372036854775807,\
                        \ 9223372036854775807, 9223372036854775807, 9223372036854775807,\
                        \ 9223372036854775807, 9223372036854775807, 9223372036854775807]}[self.encoding.format][self.encoding.width]\
                        \ >= 999999999999999"
                required:
                - "counter"
                - "limit"
                - "limitAt"
                - "settings"
                type: "object"
              recordedUid:
                description: "The UID that this ledger was created with. A restored\
                  \ copy has another."
                type: "string"
            required:
            - "cluster"
            - "declared"
            - "doubt"
            - "frozen"
            - "heartbeat"
            - "recordedUid"
            type: "object"
            x-kubernetes-validations:
            - message: "exactly one of generator and pool is set"
              rule: "has(self.generator) != has(self.pool)"
            - message: "a frozen ledger stays frozen"
              rule: "self.frozen || !oldSelf.frozen"
            - message: "the heartbeat never goes back"
              rule: "timestamp(self.heartbeat) >= timestamp(oldSelf.heartbeat)"
            - message: "the counter only rises, since lowering it would repeat IDs"
              rule: "!oldSelf.frozen || !has(oldSelf.pool) || (has(self.pool) && int(self.pool.counter)\
                \ >= int(oldSelf.pool.counter))"
            - message: "the horizon and the fence only rise, since lowering one would\
                \ repeat IDs"
              rule: "!oldSelf.frozen || !has(oldSelf.generator) || (has(self.generator)\
                \ && timestamp(self.generator.horizon) >= timestamp(oldSelf.generator.horizon)\
                \ && timestamp(self.generator.fence) >= timestamp(oldSelf.generator.fence))"
        required:
        - "spec"
        type: "object"
    served: true
    storage: true
