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
              bufferDuration:
                default: "10m"
                description: "How much of its recent demand a pod keeps in hand, from\
                  \ 1s to 1h."
                maxLength: 44
                pattern: "^([0-9]{1,9}(ms|s|m|h)){1,4}$"
                type: "string"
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
              max:
                anyOf:
                - type: "integer"
                - type: "string"
                description: "The last ID; by default the highest that fits encoding.width,\
                  \ or 9223372036854775807."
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
                description: "IDs per second over all pods; by default 1000000 without\
                  \ a start, where it may only rise. With a start it is 10000, or\
                  \ the rate that would reach max in 90 days if that is lower."
                maxLength: 19
                pattern: "^0*[1-9][0-9]{0,18}$"
                x-kubernetes-int-or-string: true
                x-kubernetes-validations:
                - message: "use 1 to 9223372036854775807, in quotes if above 9007199254740992"
                  rule: "type(self) == int ? self >= 1 && self <= 9007199254740992\
                    \ : size(self) < 19 || self <= '9223372036854775807'"
              ordering:
                description: "PerHolder, the default, lets IDs rise within each pod.\
                  \ Global makes them rise for all callers, who must then draw through\
                  \ a gateway."
                enum:
                - "Global"
                - "PerHolder"
                type: "string"
              period:
                description: "Makes a dated pool, whose IDs begin with the date and\
                  \ count from 1 in each day, month or year. A new one waits for firn\
                  \ start. Frozen once an ID may have been issued."
                properties:
                  digits:
                    default: 6
                    description: "The digits of the number. With 6, a period has 999999\
                      \ IDs."
                    maximum: 14.0
                    minimum: 1.0
                    type: "integer"
                  timeZone:
                    description: "Whose midnight counts, as in Asia/Shanghai or UTC."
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
                  message: "use at most 10 for a Day, 12 for a Month and 14 for a\
                    \ Year"
                  rule: "!has(self.digits) || self.digits <= (self.unit == 'Day' ?\
                    \ 10 : self.unit == 'Month' ? 12 : 14)"
                - fieldPath: ".timeZone"
                  message: "spec.period.timeZone is unknown: use a name of the IANA\
                    \ time zone database, such as Asia/Shanghai or UTC"
                  rule: "self.timeZone != 'Local' && timestamp('2026-01-01T00:00:00Z').getHours(self.timeZone)\
                    \ >= 0"
              randomGaps:
                description: "The most IDs skipped at random between two, to blur\
                  \ volume; 0 by default. Skipped IDs count towards maxRate."
                maximum: 1000.0
                minimum: 0.0
                type: "integer"
              start:
                anyOf:
                - type: "integer"
                - type: "string"
                description: "The first ID. Omit it unless you need small numbers:\
                  \ without it the pool starts from the date, which is safe even if\
                  \ all cluster state is lost. A new pool with it waits for firn start.\
                  \ Lowering it has no effect."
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
              store:
                description: "Also reserves every range in a database, to run beside\
                  \ an older system."
                properties:
                  sql:
                    description: "A row of a table like Leaf's leaf_alloc, which Leaf\
                      \ may go on using."
                    properties:
                      caKey:
                        description: "For Verified: the key of the Secret that holds\
                          \ a private CA's certificates, in PEM. They replace the\
                          \ public CAs."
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
                        description: "HOST:PORT of the primary. The chart's sql.hosts\
                          \ must list it."
                        pattern: "^([-.A-Za-z0-9]{1,253}|\\[[0-9a-fA-F:]{2,45}\\]):[0-9]{1,5}$"
                        type: "string"
                      secretRef:
                        description: "A Secret with the keys username and password."
                        properties:
                          name:
                            description: "A Secret in the resource's namespace. The\
                              \ chart's secretNames must list it."
                            pattern: "^[a-z0-9]([-.a-z0-9]{0,251}[a-z0-9])?$"
                            type: "string"
                        required:
                        - "name"
                        type: "object"
                      table:
                        default: "leaf_alloc"
                        description: "A table with the columns biz_tag and max_id."
                        pattern: "^([_A-Za-z][_A-Za-z0-9]{0,63}[.])?[_A-Za-z][_A-Za-z0-9]{0,63}$"
                        type: "string"
                      tag:
                        description: "The row's biz_tag."
                        maxLength: 128
                        minLength: 1
                        type: "string"
                      tls:
                        default: "Required"
                        description: "Required encrypts. Verified also checks that\
                          \ the server's certificate names the host, and is from a\
                          \ public CA or that of caKey."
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
                      message: "is used only with tls: Verified: set that, or remove\
                        \ it"
                      rule: "!has(self.caKey) || (has(self.tls) && self.tls == 'Verified')"
                required:
                - "sql"
                type: "object"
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
            - fieldPath: ".encoding.scramble.min"
              message: "is needed where IDs do not begin at 1: keep it at 1 if the\
                \ resource has scrambled from there before, and otherwise set it to\
                \ the first ID, to stay clear of older ones"
              rule: "!has(self.encoding) || !has(self.encoding.scramble) || has(self.encoding.scramble.min)\
                \ || !has(self.start) || int(self.start) == 1"
            - fieldPath: ".ordering"
              message: "cannot be Global with spec.store, since the other system would\
                \ issue out of order: remove one of the two"
              rule: "!has(self.ordering) || self.ordering != 'Global' || !has(self.store)"
            - fieldPath: ".period"
              message: "cannot be combined with start, max, store, encoding.scramble\
                \ or ordering: Global: remove those, or the period"
              rule: "!has(self.period) || !(has(self.start) || has(self.max) || has(self.store)\
                \ || (has(self.ordering) && self.ordering == 'Global') || (has(self.encoding)\
                \ && has(self.encoding.scramble)))"
            - fieldPath: ".encoding.template"
              message: "must show the period and no other date, or two IDs could print\
                \ alike: write {yyyy} once for a Year, also {MM} for a Month, also\
                \ {dd} for a Day, and none of them without spec.period"
              rule: "!has(self.encoding) || !has(self.encoding.template) || ['{yyyy}',\
                \ '{MM}', '{dd}'].map(field, self.encoding.template.split(field).size()\
                \ - 1) == (!has(self.period) ? [0, 0, 0] : self.period.unit == 'Year'\
                \ ? [1, 0, 0] : self.period.unit == 'Month' ? [1, 1, 0] : [1, 1, 1])"
            - fieldPath: ".encoding.format"
              message: "must be Decimal in a template with a date: remove one of the\
                \ two"
              rule: "!has(self.period) || !has(self.encoding) || !has(self.encoding.template)\
                \ || self.encoding.format == 'Decimal'"
            - fieldPath: ".encoding.width"
              message: "cannot be combined with spec.period: set spec.period.digits\
                \ instead"
              rule: "!has(self.period) || !has(self.encoding) || !has(self.encoding.width)"
            - fieldPath: ".max"
              message: "does not fit spec.encoding.width: lower it or raise the width"
              rule: "!has(self.encoding) || !has(self.encoding.width) || !has(self.max)\
                \ || int(self.max) <= {'Decimal': [0, 9, 99, 999, 9999, 99999, 999999,\
                \ 9999999, 99999999, 999999999, 9999999999, 99999999999, 999999999999,\
                \ 9999999999999, 99999999999999, 999999999999999, 9999999999999999,\
                \ 99999999999999999, 999999999999999999, 9223372036854775807], 'Base32':\
                \ [0, 31, 1023, 32767, 1048575, 33554431, 1073741823, 34359738367,\
                \ 1099511627775, 35184372088831, 1125899906842623, 36028797018963967,\
                \ 1152921504606846975, 9223372036854775807, 9223372036854775807, 9223372036854775807,\
                \ 9223372036854775807, 9223372036854775807, 9223372036854775807, 9223372036854775807],\
                \ 'Base62': [0, 61, 3843, 238327, 14776335, 916132831, 56800235583,\
                \ 3521614606207, 218340105584895, 13537086546263551, 839299365868340223,\
                \ 9223372036854775807, 9223372036854775807, 9223372036854775807, 9223372036854775807,\
                \ 9223372036854775807, 9223372036854775807, 9223372036854775807, 9223372036854775807,\
                \ 9223372036854775807]}[self.encoding.format][self.encoding.width]"
            - fieldPath: ".start"
              message: "does not fit spec.encoding.width: lower it or raise the width"
              rule: "!has(self.encoding) || !has(self.encoding.width) || !has(self.start)\
                \ || int(self.start) <= {'Decimal': [0, 9, 99, 999, 9999, 99999, 999999,\
                \ 9999999, 99999999, 999999999, 9999999999, 99999999999, 999999999999,\
                \ 9999999999999, 99999999999999, 999999999999999, 9999999999999999,\
                \ 99999999999999999, 999999999999999999, 9223372036854775807], 'Base32':\
                \ [0, 31, 1023, 32767, 1048575, 33554431, 1073741823, 34359738367,\
                \ 1099511627775, 35184372088831, 1125899906842623, 36028797018963967,\
                \ 1152921504606846975, 9223372036854775807, 9223372036854775807, 9223372036854775807,\
                \ 9223372036854775807, 9223372036854775807, 9223372036854775807, 9223372036854775807],\
                \ 'Base62': [0, 61, 3843, 238327, 14776335, 916132831, 56800235583,\
                \ 3521614606207, 218340105584895, 13537086546263551, 839299365868340223,\
                \ 9223372036854775807, 9223372036854775807, 9223372036854775807, 9223372036854775807,\
                \ 9223372036854775807, 9223372036854775807, 9223372036854775807, 9223372036854775807,\
                \ 9223372036854775807]}[self.encoding.format][self.encoding.width]"
            - fieldPath: ".start"
              message: "is needed with so narrow a spec.encoding.width, since a pool\
                \ without it starts from the date: set it to 1"
              rule: "!has(self.encoding) || !has(self.encoding.width) || has(self.start)\
                \ || has(self.store) || has(self.period) || has(self.maxRate) || {'Decimal':\
                \ [0, 9, 99, 999, 9999, 99999, 999999, 9999999, 99999999, 999999999,\
                \ 9999999999, 99999999999, 999999999999, 9999999999999, 99999999999999,\
                \ 999999999999999, 9999999999999999, 99999999999999999, 999999999999999999,\
                \ 9223372036854775807], 'Base32': [0, 31, 1023, 32767, 1048575, 33554431,\
                \ 1073741823, 34359738367, 1099511627775, 35184372088831, 1125899906842623,\
                \ 36028797018963967, 1152921504606846975, 9223372036854775807, 9223372036854775807,\
                \ 9223372036854775807, 9223372036854775807, 9223372036854775807, 9223372036854775807,\
                \ 9223372036854775807], 'Base62': [0, 61, 3843, 238327, 14776335,\
                \ 916132831, 56800235583, 3521614606207, 218340105584895, 13537086546263551,\
                \ 839299365868340223, 9223372036854775807, 9223372036854775807, 9223372036854775807,\
                \ 9223372036854775807, 9223372036854775807, 9223372036854775807, 9223372036854775807,\
                \ 9223372036854775807, 9223372036854775807]}[self.encoding.format][self.encoding.width]\
                \ >= 999999999999999"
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
