openapi: 3.1.0
info:
  title: Firn sidecar and gateway
  version: "1"
  description: >-
    Unique IDs for a sidecar's own pod, or for a gateway's callers, who present a key. Every path also answers POST.
    A sidecar also serves them on the Unix socket in FIRN_SOCKET. Retrying is always safe.
servers:
  - url: http://127.0.0.1:7410
security: [{}, {key: []}]
paths:
  /v1/ids/{name}:
    get:
      operationId: drawIds
      summary: Draw one ID, or a batch, in the resource's public form
      description: It waits up to 5 s. A batch from a pool waits while IDs keep arriving, for up to 60 s.
      parameters:
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/count"
        - $ref: "#/components/parameters/shard"
      responses:
        "200": {$ref: "#/components/responses/Ids"}
        "400": {$ref: "#/components/responses/Problem"}
        "401": {$ref: "#/components/responses/Problem"}
        "403": {$ref: "#/components/responses/Problem"}
        "404": {$ref: "#/components/responses/Problem"}
        "429": {$ref: "#/components/responses/Problem"}
        "503": {$ref: "#/components/responses/Problem"}
  /v1/ids/{name}/runs:
    get:
      operationId: drawRuns
      summary: Draw raw IDs for a client-side buffer
      parameters:
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/count"
        - $ref: "#/components/parameters/shard"
        - name: Firn-Raw-Ids
          in: header
          description: A scrambled resource answers 400 unless this is true, since its raw IDs collide with its scrambled ones.
          schema: {type: boolean, default: false}
        - $ref: "#/components/parameters/ordering"
      responses:
        "200":
          description: >-
            Each run is the IDs first + i × stride, for i below its count. A pool that is short of IDs gives fewer than
            were asked for, and at least one.
          headers:
            Firn-Valid-For-Ms: {$ref: "#/components/headers/ValidForMs"}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Runs"}
        "400": {$ref: "#/components/responses/Problem"}
        "401": {$ref: "#/components/responses/Problem"}
        "403": {$ref: "#/components/responses/Problem"}
        "404": {$ref: "#/components/responses/Problem"}
        "429": {$ref: "#/components/responses/Problem"}
        "503": {$ref: "#/components/responses/Problem"}
  /v1/ids/{name}/pairs:
    get:
      operationId: drawPairs
      summary: Draw IDs in both forms, for a client-side buffer of scrambled ones
      parameters:
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/count"
        - $ref: "#/components/parameters/ordering"
        - $ref: "#/components/parameters/shard"
      responses:
        "200":
          description: >-
            Each line is a raw ID, a space and its public form. The raw IDs rise. A pool that is short of IDs gives fewer
            than were asked for, and at least one.
          headers:
            Firn-Valid-For-Ms: {$ref: "#/components/headers/ValidForMs"}
          content:
            text/plain:
              schema: {type: string, pattern: "^([1-9][0-9]* [-_0-9A-Za-z]+\\n)+$"}
        "400": {$ref: "#/components/responses/Problem"}
        "401": {$ref: "#/components/responses/Problem"}
        "403": {$ref: "#/components/responses/Problem"}
        "404": {$ref: "#/components/responses/Problem"}
        "429": {$ref: "#/components/responses/Problem"}
        "503": {$ref: "#/components/responses/Problem"}
  /v1/ids/{name}/form:
    get:
      operationId: getForm
      summary: What a client needs to encode and decode IDs itself
      parameters: [{$ref: "#/components/parameters/name"}]
      responses:
        "200":
          description: It never changes, and never holds the scrambling key.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Form"}
        "400": {$ref: "#/components/responses/Problem"}
        "401": {$ref: "#/components/responses/Problem"}
        "403": {$ref: "#/components/responses/Problem"}
        "404": {$ref: "#/components/responses/Problem"}
        "503": {$ref: "#/components/responses/Problem"}
  /v1/ids/{name}/decode/{id}:
    get:
      operationId: decodeId
      summary: The raw form of a public ID, and its parts
      parameters:
        - $ref: "#/components/parameters/name"
        - {name: id, in: path, required: true, schema: {$ref: "#/components/schemas/PublicId"}}
      responses:
        "200":
          description: A pool's ID has no parts.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Decoded"}
        "400": {$ref: "#/components/responses/Problem"}
        "401": {$ref: "#/components/responses/Problem"}
        "403": {$ref: "#/components/responses/Problem"}
        "404": {$ref: "#/components/responses/Problem"}
        "503": {$ref: "#/components/responses/Problem"}
  /v1/ids/{name}/encode/{raw}:
    get:
      operationId: encodeId
      summary: The public form of a raw ID
      parameters:
        - $ref: "#/components/parameters/name"
        - {name: raw, in: path, required: true, schema: {$ref: "#/components/schemas/RawId"}}
      responses:
        "200":
          description: With no newline.
          content:
            text/plain:
              schema: {$ref: "#/components/schemas/PublicId"}
        "400": {$ref: "#/components/responses/Problem"}
        "401": {$ref: "#/components/responses/Problem"}
        "403": {$ref: "#/components/responses/Problem"}
        "404": {$ref: "#/components/responses/Problem"}
        "503": {$ref: "#/components/responses/Problem"}
  /v1/uuid:
    get:
      operationId: drawUuids
      summary: UUIDv7s, which need no resource and no operator
      parameters: [{$ref: "#/components/parameters/count"}]
      responses:
        "200": {$ref: "#/components/responses/Ids"}
        "400": {$ref: "#/components/responses/Problem"}
        "401": {$ref: "#/components/responses/Problem"}
        "429": {$ref: "#/components/responses/Problem"}
  /v1/ulid:
    get:
      operationId: drawUlids
      summary: ULIDs, which need no resource and no operator
      parameters: [{$ref: "#/components/parameters/count"}]
      responses:
        "200": {$ref: "#/components/responses/Ids"}
        "400": {$ref: "#/components/responses/Problem"}
        "401": {$ref: "#/components/responses/Problem"}
        "429": {$ref: "#/components/responses/Problem"}
  /v1/status:
    get:
      operationId: getStatus
      summary: Grants, buffers and clock health
      responses:
        "200":
          description: A field whose value is not known is left out.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Status"}
        "401": {$ref: "#/components/responses/Problem"}
components:
  securitySchemes:
    key: {type: http, scheme: bearer, description: For a gateway. A sidecar ignores it.}
  parameters:
    name:
      name: name
      in: path
      required: true
      description: A name in the pod's firn.dev/ids annotation, or an alias. Percent-encode its bytes in UTF-8.
      schema: {type: string, minLength: 1, maxLength: 128}
    count:
      name: count
      in: query
      schema: {type: integer, minimum: 1, maximum: 100000}
    ordering:
      name: Firn-Ordering
      in: header
      description: A promise to keep no ID for later calls. A pool with global order answers 400 without it.
      schema: {enum: [Global]}
    shard:
      name: shard
      in: query
      description: >-
        Required for a generator with layout.shardBits, and refused for any other resource. Each raw ID equals this number
        modulo 2^shardBits. It is a string here because it may be as high as 2^63 - 1.
      schema: {type: string, pattern: "^[0-9]{1,19}$"}
  headers:
    ValidForMs:
      description: For a dated pool, how long after the request was sent a client may still hand out these IDs.
      schema: {type: integer, minimum: 0}
  responses:
    Ids:
      description: As text, one ID with no newline or, with count, one on each line. JSON if the Accept header names it.
      content:
        text/plain:
          schema: {type: string, pattern: "^([-_0-9A-Za-z]+|([-_0-9A-Za-z]+\\n)+)$"}
        application/json:
          schema:
            type: object
            required: [ids]
            additionalProperties: false
            properties:
              ids: {type: array, minItems: 1, items: {$ref: "#/components/schemas/PublicId"}}
    Problem:
      description: >-
        400 for a bad request, 404 for an unknown name, and 503 when it cannot issue safely. From a gateway also 401 for a
        missing or wrong key, 403 for a name outside the key's list, and 429 for a key that is at a limit.
      headers:
        Retry-After: {description: "With a 429 or a 503, the seconds to wait.", schema: {type: integer}}
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
  schemas:
    RawId: {type: string, pattern: "^[1-9][0-9]{0,18}$"}
    PublicId: {type: string, pattern: "^[-_./0-9A-Za-z]{1,60}$"}
    Runs:
      type: object
      required: [runs]
      additionalProperties: false
      properties:
        runs:
          type: array
          items:
            type: object
            required: [first, count, stride]
            additionalProperties: false
            properties:
              first: {$ref: "#/components/schemas/RawId"}
              count: {type: integer, minimum: 1}
              stride: {type: integer, minimum: 1}
    Form:
      type: object
      description: It has either `format` and `prefix`, or the four fields after them. Refuse a form that has neither.
      required: [scrambled]
      additionalProperties: false
      properties:
        format: {enum: [Decimal, Base32, Base62]}
        prefix: {type: string}
        numberFormat: {enum: [Decimal, Base32, Base62]}
        template: {type: string, description: It includes any prefix.}
        width: {type: string, pattern: "^[0-9]{1,2}$", description: The digits of the template's number. 0 is the format's own width.}
        checkCharacter: {enum: ["true", "false"]}
        scrambled: {type: boolean}
        max: {$ref: "#/components/schemas/RawId", description: The highest ID of a generator or a scrambled pool.}
        layout:
          description: A pool has none.
          type: object
          required: [epochMs, tickMs, timestampBits, workerBits, sequenceBits, order]
          additionalProperties: false
          properties:
            epochMs: {type: integer}
            tickMs: {type: integer}
            timestampBits: {type: integer}
            workerBits: {type: integer}
            sequenceBits: {type: integer}
            shardBits: {type: integer, description: Left out if the layout has no shards.}
            order: {enum: [WorkerSequence, SequenceWorker]}
    Decoded:
      type: object
      required: [id]
      additionalProperties: false
      properties:
        id: {$ref: "#/components/schemas/RawId"}
        time: {type: string, format: date-time}
        worker: {type: integer}
        sequence: {type: integer}
        shard: {type: integer, description: Only if the layout has shardBits.}
    Problem:
      type: object
      required: [reason, detail]
      additionalProperties: false
      properties:
        title: {type: string}
        status: {type: integer}
        reason: {type: string, pattern: "^([A-Z][a-z]+)+$", description: Branch on this. A newer operator may add reasons.}
        detail: {type: string, description: What happened and what to do.}
    Status:
      type: object
      required: [names, clock]
      additionalProperties: false
      properties:
        names:
          type: object
          additionalProperties:
            type: object
            required: [resource, ready, idsPerSecond]
            additionalProperties: false
            properties:
              resource: {type: string}
              kind: {enum: [IdGenerator, SegmentPool]}
              ready: {type: boolean}
              idsPerSecond: {type: number}
              problem: {$ref: "#/components/schemas/Problem"}
              ordering: {enum: [Issuing, Forwarding, Waiting]}
              worker: {type: integer}
              floor: {type: string, format: date-time}
              ceiling: {type: string, format: date-time}
              leaseLeftMs: {type: integer}
              leadMs: {type: integer}
              clockOffsetMs: {type: integer}
              timeSource: {enum: [Node, Monotonic]}
              rollbacks: {type: integer}
              buffered: {type: string, pattern: "^[0-9]+$"}
        clock:
          type: object
          required: [health, detail]
          additionalProperties: false
          properties:
            health: {enum: [Synchronized, Unsynchronized, Unknown]}
            errorBoundMs: {type: number}
            detail: {type: string}
