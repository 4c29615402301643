# The JSON Schema of a service's fragments: the parts of OpenAPI 3.1 and AsyncAPI 3.0 that a gateway merges.
# A fragment may be a whole document. Its version, info and servers are then ignored.
$schema: https://json-schema.org/draft/2020-12/schema
$defs:
  text: {type: string}
  flag: {type: boolean}
  names: {type: object, propertyNames: {pattern: '^[A-Za-z0-9._-]+$'}}
  reference: {type: object, required: [$ref], properties: {$ref: {type: string}}}
  closed: {type: object, patternProperties: {'^x-': true}} # the base of an object that takes extensions and no unknown key
  documented:
    $ref: "#/$defs/closed"
    properties:
      summary: {$ref: "#/$defs/text"}
      description: {$ref: "#/$defs/text"}
      externalDocs: {type: object, required: [url]}
  tags:
    type: array
    items: {$ref: "#/$defs/closed", required: [name], unevaluatedProperties: false,
      properties: {name: {$ref: "#/$defs/text"}, description: {$ref: "#/$defs/text"}, externalDocs: {type: object, required: [url]}}}
  securityScheme: {type: object, required: [type]}

  OpenAPI:
    $ref: "#/$defs/closed"
    unevaluatedProperties: false
    properties:
      openapi: true
      info: true
      servers: true
      tags: {$ref: "#/$defs/tags"}
      security: {$ref: "#/$defs/requirements"}
      paths: {type: object, additionalProperties: {$ref: "#/$defs/path"}}
      components:
        type: object
        additionalProperties: false
        properties:
          schemas: {$ref: "#/$defs/names", additionalProperties: {$ref: "#/$defs/schema"}}
          responses: {$ref: "#/$defs/names", additionalProperties: {$ref: "#/$defs/response"}}
          parameters: {$ref: "#/$defs/names", additionalProperties: {$ref: "#/$defs/parameter"}}
          requestBodies: {$ref: "#/$defs/names", additionalProperties: {$ref: "#/$defs/requestBody"}}
          headers: {$ref: "#/$defs/names", additionalProperties: {$ref: "#/$defs/header"}}
          examples: {$ref: "#/$defs/names", additionalProperties: {type: object}}
          securitySchemes: {$ref: "#/$defs/names", additionalProperties: {$ref: "#/$defs/securityScheme"}}
  schema: {$ref: "https://json-schema.org/draft/2020-12/schema"}
  requirements: {type: array, items: {type: object, additionalProperties: {type: array, items: {$ref: "#/$defs/text"}}}}
  path:
    $ref: "#/$defs/documented"
    unevaluatedProperties: false
    properties:
      parameters: {type: array, items: {$ref: "#/$defs/parameter"}}
    patternProperties:
      '^(get|put|post|delete|options|head|patch|trace)$': {$ref: "#/$defs/operation"}
  operation:
    $ref: "#/$defs/documented"
    unevaluatedProperties: false
    properties:
      operationId: {$ref: "#/$defs/text"}
      tags: {type: array, items: {$ref: "#/$defs/text"}}
      deprecated: {$ref: "#/$defs/flag"}
      security: {$ref: "#/$defs/requirements"}
      parameters: {type: array, items: {$ref: "#/$defs/parameter"}}
      requestBody: {$ref: "#/$defs/requestBody"}
      responses:
        type: object
        minProperties: 1
        propertyNames: {pattern: '^(default|[1-5](\d\d|XX))$'}
        additionalProperties: {$ref: "#/$defs/response"}
  value: # what a parameter and a header have in common
    $ref: "#/$defs/closed"
    if: {required: [content]}
    then: {not: {required: [schema]}}
    else: {required: [schema]}
    properties:
      description: {$ref: "#/$defs/text"}
      required: {$ref: "#/$defs/flag"}
      deprecated: {$ref: "#/$defs/flag"}
      explode: {$ref: "#/$defs/flag"}
      style: {enum: [matrix, label, simple, form, spaceDelimited, pipeDelimited, deepObject]}
      schema: {$ref: "#/$defs/schema"}
      content: {$ref: "#/$defs/content"}
      example: true
      examples: {type: object, additionalProperties: {type: object}}
  parameter:
    if: {$ref: "#/$defs/reference"}
    then: {properties: {$ref: {pattern: '^#/components/parameters/[^/]+$'}}}
    else:
      $ref: "#/$defs/value"
      required: [name, in]
      unevaluatedProperties: false
      properties:
        name: {$ref: "#/$defs/text"}
        in: {enum: [path, query, header, cookie]}
  header:
    if: {$ref: "#/$defs/reference"}
    then: {properties: {$ref: {pattern: '^#/components/headers/[^/]+$'}}}
    else: {$ref: "#/$defs/value", unevaluatedProperties: false}
  requestBody:
    if: {$ref: "#/$defs/reference"}
    then: {properties: {$ref: {pattern: '^#/components/requestBodies/[^/]+$'}}}
    else:
      $ref: "#/$defs/closed"
      required: [content]
      unevaluatedProperties: false
      properties: {description: {$ref: "#/$defs/text"}, required: {$ref: "#/$defs/flag"}, content: {$ref: "#/$defs/content"}}
  response:
    if: {$ref: "#/$defs/reference"}
    then: {properties: {$ref: {pattern: '^#/components/responses/[^/]+$'}}}
    else:
      $ref: "#/$defs/closed"
      required: [description]
      unevaluatedProperties: false
      properties:
        description: {$ref: "#/$defs/text"}
        headers: {type: object, additionalProperties: {$ref: "#/$defs/header"}}
        content: {$ref: "#/$defs/content"}
  content:
    type: object
    additionalProperties:
      $ref: "#/$defs/closed"
      unevaluatedProperties: false
      properties:
        schema: {$ref: "#/$defs/schema"}
        example: true
        examples: {type: object, additionalProperties: {type: object}}
        encoding: {type: object, additionalProperties: {type: object}}

  AsyncAPI:
    $ref: "#/$defs/closed"
    unevaluatedProperties: false
    properties:
      asyncapi: true
      info: true
      servers: true
      defaultContentType: true
      channels: {$ref: "#/$defs/names", additionalProperties: {$ref: "#/$defs/channel"}}
      operations: {$ref: "#/$defs/names", additionalProperties: {$ref: "#/$defs/channelOperation"}}
      components:
        type: object
        additionalProperties: false
        properties:
          schemas: {$ref: "#/$defs/names", additionalProperties: {$ref: "#/$defs/payload"}}
          messages: {$ref: "#/$defs/names", additionalProperties: {$ref: "#/$defs/message"}}
          parameters: {$ref: "#/$defs/names", additionalProperties: {$ref: "#/$defs/channelParameter"}}
          securitySchemes: {$ref: "#/$defs/names", additionalProperties: {$ref: "#/$defs/securityScheme"}}
  payload: {$ref: "http://json-schema.org/draft-07/schema"}
  titled:
    $ref: "#/$defs/documented"
    properties: {title: {$ref: "#/$defs/text"}, tags: {$ref: "#/$defs/tags"}, bindings: {type: object}}
  channel:
    $ref: "#/$defs/titled"
    required: [address]
    unevaluatedProperties: false
    properties:
      address: {$ref: "#/$defs/text"}
      parameters: {$ref: "#/$defs/names", additionalProperties: {$ref: "#/$defs/channelParameter"}}
      messages: {$ref: "#/$defs/names", additionalProperties: {$ref: "#/$defs/message"}}
  channelParameter:
    if: {$ref: "#/$defs/reference"}
    then: {properties: {$ref: {pattern: '^#/components/parameters/[^/]+$'}}}
    else:
      $ref: "#/$defs/closed"
      unevaluatedProperties: false
      properties:
        description: {$ref: "#/$defs/text"}
        default: {$ref: "#/$defs/text"}
        enum: {type: array, items: {$ref: "#/$defs/text"}}
        examples: {type: array, items: {$ref: "#/$defs/text"}}
  channelOperation:
    $ref: "#/$defs/titled"
    required: [action, channel]
    unevaluatedProperties: false
    properties:
      action: {enum: [send, receive]}
      channel: {$ref: "#/$defs/reference", properties: {$ref: {pattern: '^#/channels/[^/]+$'}}}
      messages: {type: array, items: {$ref: "#/$defs/reference"}}
      security: {type: array, items: {if: {$ref: "#/$defs/reference"}, else: {$ref: "#/$defs/securityScheme"}}}
  message:
    if: {$ref: "#/$defs/reference"}
    then: {properties: {$ref: {pattern: '^#/components/messages/[^/]+$'}}}
    else:
      $ref: "#/$defs/titled"
      unevaluatedProperties: false
      properties:
        name: {$ref: "#/$defs/text"}
        contentType: {$ref: "#/$defs/text"}
        deprecated: {$ref: "#/$defs/flag"}
        payload: {$ref: "#/$defs/payload"}
        examples: {type: array, items: {type: object}}
