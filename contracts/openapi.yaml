openapi: 3.1.0
info:
  title: Chirper
  version: "1"
  description: |
    The HTTP API of a small event-sourced social network. Its sockets and events are in /api/asyncapi.yaml.

    The API changes by addition only, so ignore fields that you don't know. A "friend" is an account that
    one follows. Every answer of a service has the header Chirper-Trace, with the id of its trace. A request
    has 10 seconds, or as many milliseconds as its Chirper-Timeout header says.
servers:
  - url: /
security: []
tags:
  - {name: users, description: Accounts and follows. The friend service answers.}
  - {name: chirps, description: The chirp service answers.}
  - {name: likes, description: The like service answers.}
  - {name: activity, description: Feeds and notifications. The activity service answers.}
  - {name: pictures, description: "The media service answers, where a deployment has it."}
  - {name: search, description: The search service answers.}
  - {name: presence, description: The presence service answers.}
  - {name: archive, description: "Download my data. Each service streams its own share, for as long as that takes."}
  - {name: lagom, description: Other routes to the same things for the clients of Lagom's Chirper.}
  - {name: gateway, description: The gateway answers by itself.}
  - {name: operator, description: Inspect and steer a running system.}

paths:
  /api/users:
    post:
      operationId: signUp
      tags: [users]
      summary: Sign up
      parameters:
        - {$ref: "#/components/parameters/Key"}
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/SignUp"}}}
      responses:
        "201":
          description: The new user.
          headers:
            Chirper-Offset: {$ref: "#/components/headers/Chirper-Offset"}
            Idempotency-Key: {$ref: "#/components/headers/Idempotency-Key"}
          content: {application/json: {schema: {$ref: "#/components/schemas/User"}}}
        "404": {$ref: "#/components/responses/Problem", description: "One of the friends is unknown, and no account was made."}
        "409": {$ref: "#/components/responses/Problem", description: "user_exists: the id is taken."}
        "422": {$ref: "#/components/responses/Problem", description: "idempotency_key_reused: an earlier sign-up had this key, and another name, list of friends or password."}
        default: {$ref: "#/components/responses/Problem"}

  /api/login:
    post:
      operationId: signIn
      tags: [users]
      summary: Sign in
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/SignIn"}}}
      responses:
        "200": {$ref: "#/components/responses/SignedIn"}
        "401": {$ref: "#/components/responses/Problem", description: "wrong_password: the user id or the password is wrong."}
        "403": {$ref: "#/components/responses/Problem", description: "account_suspended, or account_deactivated without reactivate."}
        default: {$ref: "#/components/responses/Problem"}

  /api/logout:
    post:
      operationId: signOut
      tags: [gateway]
      summary: Sign out
      responses:
        "204":
          description: The cookie is cleared, and the session has ended.
          headers:
            Chirper-Session:
              description: Sent if the friend service could not be told. A copy of the token is then still good.
              schema: {type: string, const: not-ended}
        default: {$ref: "#/components/responses/Problem"}

  /api/password-reset:
    post:
      operationId: resetPassword
      tags: [users]
      summary: Set a password with the code of a reset link
      description: Every earlier token ends. A code that is wrong, used, replaced or over an hour old gets 400 invalid_reset_code.
      parameters:
        - {$ref: "#/components/parameters/Key"}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [code, password]
              properties:
                code: {type: string, description: What follows the link's hash sign.}
                password: {type: string, format: password}
                reactivate: {type: boolean, description: As for signing in.}
      responses:
        "200": {$ref: "#/components/responses/SignedIn"}
        "403": {$ref: "#/components/responses/Problem", description: "account_suspended, or account_deactivated without reactivate. The code stays good."}
        default: {$ref: "#/components/responses/Problem"}

  /api/users/{id}/password:
    parameters:
      - {$ref: "#/components/parameters/Id"}
    put:
      operationId: changePassword
      tags: [users]
      summary: Change a password
      description: >-
        Every earlier token ends, friend tokens and the request's own included. A repeat after a lost response gets
        the same new session.
      security: [{session: []}, {cookie: []}]
      parameters:
        - {$ref: "#/components/parameters/Key"}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [current, password]
              properties:
                current: {type: string, format: password}
                password: {type: string, format: password}
      responses:
        "200": {$ref: "#/components/responses/SignedIn"}
        "401": {$ref: "#/components/responses/Problem", description: "unauthorized, or wrong_password, which counts as a failed sign-in."}
        "403": {$ref: "#/components/responses/Forbidden"}
        default: {$ref: "#/components/responses/Problem"}

  /api/users/{id}/sessions:
    parameters:
      - {$ref: "#/components/parameters/Id"}
    get:
      operationId: listSessions
      tags: [users]
      summary: List your sessions
      security: [{session: []}, {cookie: []}]
      responses:
        "200":
          description: All of them, the newest first. A user has up to 50, and one more sign-in ends the oldest.
          content:
            application/json:
              schema:
                type: array
                items:
                  type: object
                  required: [id, createdAt, userAgent, current]
                  properties:
                    id: {type: string}
                    createdAt: {type: string, format: date-time}
                    userAgent: {type: string}
                    current: {type: boolean, description: Whether it is the request's own.}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: endOtherSessions
      tags: [users]
      summary: End all your sessions but this one
      security: [{session: []}, {cookie: []}]
      parameters:
        - {$ref: "#/components/parameters/Key"}
      responses:
        "204": {$ref: "#/components/responses/Written"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        default: {$ref: "#/components/responses/Problem"}

  /api/users/{id}/sessions/{sessionId}:
    parameters:
      - {$ref: "#/components/parameters/Id"}
      - {name: sessionId, in: path, required: true, schema: {type: string}}
    delete:
      operationId: endSession
      tags: [users]
      summary: End one of your sessions, unless it has ended already
      security: [{session: []}, {cookie: []}]
      parameters:
        - {$ref: "#/components/parameters/Key"}
      responses:
        "204": {$ref: "#/components/responses/Written"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/Problem"}

  /api/users/{id}:
    parameters:
      - {$ref: "#/components/parameters/Id"}
    get:
      operationId: getUser
      tags: [users]
      summary: Read a profile
      parameters:
        - {$ref: "#/components/parameters/After"}
      responses:
        "200":
          description: The user. All but followerCount and followed is current.
          headers:
            Chirper-Stale: {$ref: "#/components/headers/Chirper-Stale"}
          content: {application/json: {schema: {$ref: "#/components/schemas/User"}}}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/Problem"}
    patch:
      operationId: editUser
      tags: [users]
      summary: Change a name, a bio or an avatar
      security: [{session: []}, {cookie: []}]
      parameters:
        - {$ref: "#/components/parameters/Key"}
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/ProfileChange"}}}
      responses:
        "200":
          description: The user after the change.
          headers:
            Chirper-Offset: {$ref: "#/components/headers/Chirper-Offset"}
            Idempotency-Key: {$ref: "#/components/headers/Idempotency-Key"}
          content: {application/json: {schema: {$ref: "#/components/schemas/User"}}}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Problem", description: "forbidden, ticket_invalid or ticket_expired."}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: deleteUser
      tags: [users]
      summary: Delete an account
      description: >-
        It is hidden at once, and its sessions end. Until eraseAt, signing in with reactivate undoes that. Then every
        service erases what it holds. The id stays reserved.
      security: [{session: []}, {cookie: []}]
      parameters:
        - {$ref: "#/components/parameters/Key"}
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, required: [password], properties: {password: {type: string, format: password}}}
      responses:
        "202":
          description: The grace period has begun.
          headers:
            Chirper-Offset: {$ref: "#/components/headers/Chirper-Offset"}
            Idempotency-Key: {$ref: "#/components/headers/Idempotency-Key"}
          content:
            application/json:
              schema:
                type: object
                required: [state, eraseAt]
                properties:
                  state: {type: string, const: deactivated}
                  eraseAt: {type: string, format: date-time}
        "401": {$ref: "#/components/responses/Problem", description: "unauthorized, or wrong_password."}
        "403": {$ref: "#/components/responses/Forbidden"}
        default: {$ref: "#/components/responses/Problem"}

  /api/users/{id}/friends/{friendId}:
    parameters:
      - {$ref: "#/components/parameters/Id"}
      - {name: friendId, in: path, required: true, schema: {$ref: "#/components/schemas/TypedId"}}
    put:
      operationId: follow
      tags: [users]
      summary: Follow
      security: [{session: []}, {cookie: []}]
      parameters:
        - {$ref: "#/components/parameters/Key"}
      responses:
        "200": {$ref: "#/components/responses/Followed"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: unfollow
      tags: [users]
      summary: Unfollow
      security: [{session: []}, {cookie: []}]
      parameters:
        - {$ref: "#/components/parameters/Key"}
      responses:
        "204": {$ref: "#/components/responses/Written"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        default: {$ref: "#/components/responses/Problem"}

  /api/users/{id}/blocks:
    parameters:
      - {$ref: "#/components/parameters/Id"}
    get:
      operationId: listBlocks
      tags: [users]
      summary: List whom you block
      security: [{session: []}, {cookie: []}]
      parameters:
        - {$ref: "#/components/parameters/Limit"}
        - {$ref: "#/components/parameters/Cursor"}
      responses:
        "200": {$ref: "#/components/responses/Ids"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        default: {$ref: "#/components/responses/Problem"}

  /api/users/{id}/blocks/{otherId}:
    parameters:
      - {$ref: "#/components/parameters/Id"}
      - {name: otherId, in: path, required: true, schema: {$ref: "#/components/schemas/TypedId"}}
    put:
      operationId: block
      tags: [users]
      summary: Block, which ends the follows in both directions
      security: [{session: []}, {cookie: []}]
      parameters:
        - {$ref: "#/components/parameters/Key"}
      responses:
        "204": {$ref: "#/components/responses/Written"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: unblock
      tags: [users]
      summary: Unblock
      security: [{session: []}, {cookie: []}]
      parameters:
        - {$ref: "#/components/parameters/Key"}
      responses:
        "204": {$ref: "#/components/responses/Written"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        default: {$ref: "#/components/responses/Problem"}

  /api/users/{id}/mutes:
    parameters:
      - {$ref: "#/components/parameters/Id"}
    get:
      operationId: listMutes
      tags: [users]
      summary: List whom you mute
      security: [{session: []}, {cookie: []}]
      parameters:
        - {$ref: "#/components/parameters/Limit"}
        - {$ref: "#/components/parameters/Cursor"}
      responses:
        "200": {$ref: "#/components/responses/Ids"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        default: {$ref: "#/components/responses/Problem"}

  /api/users/{id}/mutes/{otherId}:
    parameters:
      - {$ref: "#/components/parameters/Id"}
      - {name: otherId, in: path, required: true, schema: {$ref: "#/components/schemas/TypedId"}}
    put:
      operationId: mute
      tags: [users]
      summary: Mute, of which the other is told nothing
      security: [{session: []}, {cookie: []}]
      parameters:
        - {$ref: "#/components/parameters/Key"}
      responses:
        "204": {$ref: "#/components/responses/Written"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: unmute
      tags: [users]
      summary: Unmute
      security: [{session: []}, {cookie: []}]
      parameters:
        - {$ref: "#/components/parameters/Key"}
      responses:
        "204": {$ref: "#/components/responses/Written"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        default: {$ref: "#/components/responses/Problem"}

  /api/users/{id}/followers:
    parameters:
      - {$ref: "#/components/parameters/Id"}
    get:
      operationId: listFollowers
      tags: [users]
      summary: List followers
      parameters:
        - {$ref: "#/components/parameters/Limit"}
        - {$ref: "#/components/parameters/Cursor"}
        - {$ref: "#/components/parameters/After"}
      responses:
        "200": {$ref: "#/components/responses/Ids"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/Problem"}

  /api/users/{id}/friend-tokens:
    parameters:
      - {$ref: "#/components/parameters/Id"}
    get:
      operationId: listFriendTokens
      tags: [users]
      summary: Get a new friend token for each friend
      security: [{session: []}, {cookie: []}]
      responses:
        "200":
          description: The tokens.
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/FriendToken"}}}}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        default: {$ref: "#/components/responses/Problem"}

  /api/chirps/{id}:
    parameters:
      - {$ref: "#/components/parameters/Id"}
    get:
      operationId: listChirps
      tags: [chirps]
      summary: List a user's chirps
      security: [{}, {session: []}, {cookie: []}]
      parameters:
        - {$ref: "#/components/parameters/Limit"}
        - {$ref: "#/components/parameters/Cursor"}
        - {$ref: "#/components/parameters/After"}
      responses:
        "200": {$ref: "#/components/responses/Chirps"}
        default: {$ref: "#/components/responses/Problem"}
    post:
      operationId: post
      tags: [chirps]
      summary: Post a chirp
      description: The same uuid and text again gives the first chirp, and a deleted one stays deleted.
      security: [{session: []}, {cookie: []}]
      parameters:
        - {$ref: "#/components/parameters/Key"}
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Post"}}}
      responses:
        "201": {$ref: "#/components/responses/Posted"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Problem", description: "forbidden, ticket_invalid, ticket_expired, or blocked for a reply across a block."}
        "404": {$ref: "#/components/responses/NotFound", description: The chirp to answer never existed.}
        "409": {$ref: "#/components/responses/Problem", description: "chirp_exists: the uuid has another text."}
        default: {$ref: "#/components/responses/Problem"}

  /api/chirps/{id}/{uuid}:
    parameters:
      - {$ref: "#/components/parameters/Id"}
      - {$ref: "#/components/parameters/Uuid"}
    get:
      operationId: getChirp
      tags: [chirps]
      summary: Read a chirp
      security: [{}, {session: []}, {cookie: []}]
      parameters:
        - {$ref: "#/components/parameters/After"}
      responses:
        "200":
          description: The chirp.
          headers:
            Chirper-Stale: {$ref: "#/components/headers/Chirper-Stale"}
          content: {application/json: {schema: {$ref: "#/components/schemas/Chirp"}}}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: deleteChirp
      tags: [chirps]
      summary: Delete a chirp
      description: An operator's token may delete any chirp.
      security: [{session: []}, {cookie: []}, {operator: []}]
      parameters:
        - {$ref: "#/components/parameters/Key"}
      responses:
        "200": {$ref: "#/components/responses/Posted"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/Problem"}

  /api/chirps/{id}/{uuid}/replies:
    parameters:
      - {$ref: "#/components/parameters/Id"}
      - {$ref: "#/components/parameters/Uuid"}
    get:
      operationId: listReplies
      tags: [chirps]
      summary: List the direct replies to a chirp
      description: The chirp may have been deleted.
      security: [{}, {session: []}, {cookie: []}]
      parameters:
        - {$ref: "#/components/parameters/Limit"}
        - {$ref: "#/components/parameters/Cursor"}
        - {$ref: "#/components/parameters/After"}
      responses:
        "200": {$ref: "#/components/responses/Chirps", description: "Oldest first, 20 by default and 200 at most."}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/Problem"}

  /api/chirps/{id}/{uuid}/thread:
    parameters:
      - {$ref: "#/components/parameters/Id"}
      - {$ref: "#/components/parameters/Uuid"}
    get:
      operationId: readThread
      tags: [chirps]
      summary: Read a chirp with what it answers
      description: The limit is of ancestors, 20 by default and 200 at most.
      security: [{}, {session: []}, {cookie: []}]
      parameters:
        - {$ref: "#/components/parameters/Limit"}
        - {$ref: "#/components/parameters/After"}
      responses:
        "200":
          description: The thread, from its root down to the chirp.
          headers:
            Chirper-Stale: {$ref: "#/components/headers/Chirper-Stale"}
          content: {application/json: {schema: {$ref: "#/components/schemas/Thread"}}}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/Problem"}

  /api/chirps/{id}/{uuid}/reposts/{userId}:
    parameters:
      - {$ref: "#/components/parameters/Id"}
      - {$ref: "#/components/parameters/Uuid"}
      - {name: userId, in: path, required: true, schema: {$ref: "#/components/schemas/TypedId"}}
    put:
      operationId: repost
      tags: [chirps]
      summary: Repost a chirp
      security: [{session: []}, {cookie: []}]
      parameters:
        - {$ref: "#/components/parameters/Key"}
      responses:
        "204": {$ref: "#/components/responses/Written"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Problem", description: forbidden or blocked.}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: unrepost
      tags: [chirps]
      summary: Take a repost back
      security: [{session: []}, {cookie: []}]
      parameters:
        - {$ref: "#/components/parameters/Key"}
      responses:
        "204": {$ref: "#/components/responses/Written"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        default: {$ref: "#/components/responses/Problem"}

  /api/scheduled/{id}:
    get:
      operationId: listScheduled
      tags: [chirps]
      summary: List the chirps that wait for their time
      security: [{session: []}, {cookie: []}]
      parameters:
        - {$ref: "#/components/parameters/Id"}
      responses:
        "200":
          description: The soonest first, 100 at most.
          headers:
            Chirper-Stale: {$ref: "#/components/headers/Chirper-Stale"}
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/ScheduledChirp"}}}}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        default: {$ref: "#/components/responses/Problem"}

  /api/scheduled/{id}/{uuid}:
    parameters:
      - {$ref: "#/components/parameters/Id"}
      - {$ref: "#/components/parameters/Uuid"}
    put:
      operationId: schedule
      tags: [chirps]
      summary: Schedule a chirp, or change its text or time
      description: It is posted under this uuid, and its timestamp is when that happened. An author may have 100 that wait.
      security: [{session: []}, {cookie: []}]
      parameters:
        - {$ref: "#/components/parameters/Key"}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [message, at]
              properties:
                message: {type: string}
                at: {type: string, format: date-time, description: At most a year ahead. Up to a day in the past means at once.}
      responses:
        "200":
          description: The chirp as it waits.
          headers:
            Chirper-Offset: {$ref: "#/components/headers/Chirper-Offset"}
            Chirper-Stale: {$ref: "#/components/headers/Chirper-Stale"}
            Idempotency-Key: {$ref: "#/components/headers/Idempotency-Key"}
          content: {application/json: {schema: {$ref: "#/components/schemas/ScheduledChirp"}}}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "409": {$ref: "#/components/responses/Problem", description: "chirp_exists: it has been posted."}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: unschedule
      tags: [chirps]
      summary: Cancel a scheduled chirp
      security: [{session: []}, {cookie: []}]
      parameters:
        - {$ref: "#/components/parameters/Key"}
      responses:
        "204": {$ref: "#/components/responses/Written", description: "It will not be posted. An unknown uuid gets this too."}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "409": {$ref: "#/components/responses/Problem", description: "chirp_exists: it has been posted."}
        default: {$ref: "#/components/responses/Problem"}

  /api/chirps/{id}/{uuid}/likes:
    parameters:
      - {$ref: "#/components/parameters/Id"}
      - {$ref: "#/components/parameters/Uuid"}
    get:
      operationId: listLikers
      tags: [likes]
      summary: List who likes a chirp
      description: It leaves out those whom the reader is not shown.
      security: [{}, {session: []}, {cookie: []}]
      parameters:
        - {$ref: "#/components/parameters/Limit"}
        - {$ref: "#/components/parameters/Cursor"}
        - {$ref: "#/components/parameters/After"}
      responses:
        "200": {$ref: "#/components/responses/Ids"}
        default: {$ref: "#/components/responses/Problem"}

  /api/chirps/{id}/{uuid}/likes/{likerId}:
    parameters:
      - {$ref: "#/components/parameters/Id"}
      - {$ref: "#/components/parameters/Uuid"}
      - {name: likerId, in: path, required: true, schema: {$ref: "#/components/schemas/TypedId"}}
    put:
      operationId: like
      tags: [likes]
      summary: Like a chirp
      description: Never 404, as the like service doesn't know which chirps exist.
      security: [{session: []}, {cookie: []}]
      parameters:
        - {$ref: "#/components/parameters/Key"}
        - {name: Friend-Token, in: header, description: "A friend token or the chirp's likeToken, unless the chirp is one's own.", schema: {type: string}}
      responses:
        "200": {$ref: "#/components/responses/Likes"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Problem", description: "forbidden, blocked, friend_token_invalid or friend_token_expired."}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      operationId: unlike
      tags: [likes]
      summary: Take a like back
      security: [{session: []}, {cookie: []}]
      parameters:
        - {$ref: "#/components/parameters/Key"}
      responses:
        "200": {$ref: "#/components/responses/Likes"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        default: {$ref: "#/components/responses/Problem"}

  /api/activity/{id}/feed:
    parameters:
      - {$ref: "#/components/parameters/Id"}
    get:
      operationId: readFeed
      tags: [activity]
      summary: List one's own and one's friends' chirps
      security: [{session: []}, {cookie: []}]
      parameters:
        - {name: include, in: query, description: Also what they reposted. A page may then be short and still have a next., schema: {type: string, enum: [reposts]}}
        - {$ref: "#/components/parameters/Limit"}
        - {$ref: "#/components/parameters/Cursor"}
        - {$ref: "#/components/parameters/After"}
      responses:
        "200": {$ref: "#/components/responses/Chirps"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        default: {$ref: "#/components/responses/Problem"}

  /api/activity/{id}/notifications:
    parameters:
      - {$ref: "#/components/parameters/Id"}
    get:
      operationId: listNotifications
      tags: [activity]
      summary: List notifications
      security: [{session: []}, {cookie: []}]
      parameters:
        - {$ref: "#/components/parameters/Limit"}
        - {$ref: "#/components/parameters/Cursor"}
        - {$ref: "#/components/parameters/After"}
      responses:
        "200":
          description: Newest first, 20 by default and 200 at most.
          headers:
            Link: {$ref: "#/components/headers/Link"}
            Chirper-Stale: {$ref: "#/components/headers/Chirper-Stale"}
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Notification"}}}}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        default: {$ref: "#/components/responses/Problem"}

  /api/activity/{id}/notifications/read:
    parameters:
      - {$ref: "#/components/parameters/Id"}
    post:
      operationId: markRead
      tags: [activity]
      summary: Mark notifications as read
      security: [{session: []}, {cookie: []}]
      parameters:
        - {$ref: "#/components/parameters/Key"}
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/ReadUpTo"}}}
      responses:
        "204": {$ref: "#/components/responses/Written"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        default: {$ref: "#/components/responses/Problem"}

  /api/search/chirps:
    get:
      operationId: searchChirps
      tags: [search]
      summary: "Find chirps that have all of some words, #tags and @people"
      parameters:
        - {$ref: "#/components/parameters/Query"}
        - {$ref: "#/components/parameters/Limit"}
        - {$ref: "#/components/parameters/Cursor"}
        - {$ref: "#/components/parameters/After"}
      responses:
        "200":
          description: Newest first, 20 by default and 200 at most. They have no likes.
          headers:
            Link: {$ref: "#/components/headers/Link"}
            Chirper-Stale: {$ref: "#/components/headers/Chirper-Stale"}
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Chirp"}}}}
        default: {$ref: "#/components/responses/Problem"}

  /api/search/users:
    get:
      operationId: searchUsers
      tags: [search]
      summary: Find people by id or name
      parameters:
        - {$ref: "#/components/parameters/Query"}
        - {$ref: "#/components/parameters/Limit"}
        - {$ref: "#/components/parameters/Cursor"}
        - {$ref: "#/components/parameters/After"}
      responses:
        "200":
          description: 20 by default and 200 at most.
          headers:
            Link: {$ref: "#/components/headers/Link"}
            Chirper-Stale: {$ref: "#/components/headers/Chirper-Stale"}
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Person"}}}}
        default: {$ref: "#/components/responses/Problem"}

  /api/search/trending:
    get:
      operationId: listTrends
      tags: [search]
      summary: List the last day's most used tags
      parameters:
        - {$ref: "#/components/parameters/Limit"}
        - {$ref: "#/components/parameters/Cursor"}
        - {$ref: "#/components/parameters/After"}
      responses:
        "200":
          description: 10 by default and 200 at most.
          headers:
            Link: {$ref: "#/components/headers/Link"}
            Chirper-Stale: {$ref: "#/components/headers/Chirper-Stale"}
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Trend"}}}}
        default: {$ref: "#/components/responses/Problem"}

  /api/media/{id}:
    parameters:
      - {$ref: "#/components/parameters/Id"}
    post:
      operationId: upload
      tags: [pictures]
      summary: Upload a picture
      description: >-
        The body is a JPEG, PNG, WebP or GIF of up to 20 MiB and 50 megapixels, whatever its Content-Type. It may take
        15 minutes to arrive, and the response 3 more. Once an upload is gone, a repeat of it gets 410 erased.
      security: [{session: []}, {cookie: []}]
      parameters:
        - {$ref: "#/components/parameters/Key"}
      requestBody:
        required: true
        content: {image/*: {}, application/octet-stream: {}}
      responses:
        "201":
          description: The picture as it is served, and a ticket for it.
          headers:
            Chirper-Offset: {$ref: "#/components/headers/Chirper-Offset"}
            Idempotency-Key: {$ref: "#/components/headers/Idempotency-Key"}
          content: {application/json: {schema: {$ref: "#/components/schemas/Upload"}}}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Problem", description: "forbidden, or quota_exceeded."}
        "415": {$ref: "#/components/responses/Problem", description: "unsupported_media: the detail names the format."}
        default: {$ref: "#/components/responses/Problem"}

  /api/media/{id}/{pictureId}:
    parameters:
      - {$ref: "#/components/parameters/Id"}
      - {$ref: "#/components/parameters/PictureId"}
    get:
      operationId: getPicture
      tags: [pictures]
      summary: Get a picture, of at most 2,048 pixels on a side
      parameters:
        - {$ref: "#/components/parameters/After"}
        - {name: If-None-Match, in: header, schema: {type: string}}
      responses:
        "200": {$ref: "#/components/responses/Picture"}
        "304": {description: The picture is still there.}
        "404": {$ref: "#/components/responses/NotFound", description: "It has expired or was deleted, or its account is hidden."}
        default: {$ref: "#/components/responses/Problem"}

  /api/media/{id}/{pictureId}/thumbnail:
    parameters:
      - {$ref: "#/components/parameters/Id"}
      - {$ref: "#/components/parameters/PictureId"}
    get:
      operationId: getThumbnail
      tags: [pictures]
      summary: Get a picture, of at most 640 pixels on a side
      parameters:
        - {$ref: "#/components/parameters/After"}
        - {name: If-None-Match, in: header, schema: {type: string}}
      responses:
        "200": {$ref: "#/components/responses/Picture"}
        "304": {description: The picture is still there.}
        "404": {$ref: "#/components/responses/NotFound", description: "It has expired or was deleted, or its account is hidden."}
        default: {$ref: "#/components/responses/Problem"}

  /api/media/{id}/{pictureId}/sealed/{size}:
    parameters:
      - {$ref: "#/components/parameters/Id"}
      - {$ref: "#/components/parameters/PictureId"}
      - {name: size, in: path, required: true, schema: {type: string, enum: [full, thumbnail]}}
    get:
      operationId: getSealedPicture
      tags: [operator]
      summary: Get a picture as it is stored, for an export
      security: [{operator: []}]
      responses:
        "200":
          description: The encrypted bytes.
          content: {application/json: {schema: {type: object, required: [sealed], properties: {sealed: {type: string, contentEncoding: base64}}}}}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/Problem"}

  /api/avatars:
    get:
      operationId: listAvatars
      tags: [pictures]
      summary: Get the avatars of some users
      parameters:
        - {name: users, in: query, description: "Up to 200 ids, with commas between.", schema: {type: string}}
        - {$ref: "#/components/parameters/After"}
      responses:
        "200":
          description: One entry for each of them who has an avatar and is not hidden.
          headers:
            Chirper-Stale: {$ref: "#/components/headers/Chirper-Stale"}
          content:
            application/json:
              schema:
                type: array
                items:
                  type: object
                  required: [userId, avatarUrl]
                  properties:
                    userId: {$ref: "#/components/schemas/UserId"}
                    avatarUrl: {type: string}
        default: {$ref: "#/components/responses/Problem"}

  /api/presence:
    get:
      operationId: getPresence
      tags: [presence]
      summary: See who is online
      security: [{session: []}, {cookie: []}]
      parameters:
        - {name: users, in: query, description: "Up to 5,000 ids, with commas between.", schema: {type: string}}
      responses:
        "200":
          description: One entry for each user.
          headers:
            Chirper-Stale: {$ref: "#/components/headers/Chirper-Stale"}
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Presence"}}}}
        "401": {$ref: "#/components/responses/Unauthorized"}
        default: {$ref: "#/components/responses/Problem"}

  /api/users/{id}/friends:
    parameters:
      - {$ref: "#/components/parameters/Id"}
    post:
      operationId: lagomFollow
      tags: [lagom]
      summary: Follow
      security: [{session: []}, {cookie: []}]
      parameters:
        - {$ref: "#/components/parameters/Key"}
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Friend"}}}
      responses:
        "200": {$ref: "#/components/responses/Followed"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/Problem"}

  /api/chirps/live/{id}:
    parameters:
      - {$ref: "#/components/parameters/Id"}
    post:
      operationId: lagomPost
      tags: [lagom]
      summary: Post a chirp
      security: [{session: []}, {cookie: []}]
      parameters:
        - {$ref: "#/components/parameters/Key"}
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Post"}}}
      responses:
        "201": {$ref: "#/components/responses/Posted"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        default: {$ref: "#/components/responses/Problem"}

  /api/archive:
    get:
      operationId: listArchives
      tags: [archive]
      summary: The services that have a share of a user's data
      responses:
        "200":
          description: Their names, whether they are up or down.
          content: {application/json: {schema: {type: array, items: {type: string}}}}
        default: {$ref: "#/components/responses/Problem"}

  /api/archive/friend/{id}:
    get:
      operationId: getFriendArchive
      tags: [archive]
      summary: A user's account
      security: [{session: []}, {cookie: []}]
      parameters:
        - {$ref: "#/components/parameters/Id"}
      responses:
        "200":
          description: The friend service's share.
          headers:
            Chirper-Stale: {$ref: "#/components/headers/Chirper-Stale"}
          content:
            application/json:
              schema:
                type: object
                required: [userId, profile, sessions, blocks, mutes, followers]
                properties:
                  userId: {$ref: "#/components/schemas/UserId"}
                  stale: {type: boolean, description: The share may lack recent writes.}
                  profile: {type: object, required: [userId, name, bio, friends]}
                  sessions: {type: array, items: {type: object, required: [id, createdAt, userAgent]}}
                  blocks: {type: array, items: {$ref: "#/components/schemas/UserId"}}
                  mutes: {type: array, items: {$ref: "#/components/schemas/UserId"}}
                  followers: {type: array, items: {$ref: "#/components/schemas/UserId"}}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        default: {$ref: "#/components/responses/Problem"}

  /api/archive/chirp/{id}:
    get:
      operationId: getChirpArchive
      tags: [archive]
      summary: A user's chirps
      security: [{session: []}, {cookie: []}]
      parameters:
        - {$ref: "#/components/parameters/Id"}
      responses:
        "200":
          description: The chirp service's share.
          headers:
            Chirper-Stale: {$ref: "#/components/headers/Chirper-Stale"}
          content:
            application/json:
              schema:
                type: object
                required: [userId, scheduled, chirps, reposts]
                properties:
                  userId: {$ref: "#/components/schemas/UserId"}
                  stale: {type: boolean, description: The share may lack recent writes.}
                  scheduled: {type: array, items: {$ref: "#/components/schemas/ScheduledChirp"}}
                  chirps: {type: array, items: {type: object, required: [userId, uuid, message, timestamp]}, description: "Oldest first, with replyTo and media where they have them."}
                  reposts: {type: array, items: {$ref: "#/components/schemas/ChirpRef"}}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        default: {$ref: "#/components/responses/Problem"}

  /api/archive/like/{id}:
    get:
      operationId: getLikeArchive
      tags: [archive]
      summary: What a user likes
      security: [{session: []}, {cookie: []}]
      parameters:
        - {$ref: "#/components/parameters/Id"}
      responses:
        "200":
          description: The like service's share.
          headers:
            Chirper-Stale: {$ref: "#/components/headers/Chirper-Stale"}
          content:
            application/json:
              schema:
                type: object
                required: [userId, likes]
                properties:
                  userId: {$ref: "#/components/schemas/UserId"}
                  stale: {type: boolean, description: The share may lack recent writes.}
                  likes: {type: array, items: {$ref: "#/components/schemas/ChirpRef"}}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        default: {$ref: "#/components/responses/Problem"}

  /api/archive/activity/{id}:
    get:
      operationId: getActivityArchive
      tags: [archive]
      summary: A user's notifications
      security: [{session: []}, {cookie: []}]
      parameters:
        - {$ref: "#/components/parameters/Id"}
      responses:
        "200":
          description: The activity service's share.
          headers:
            Chirper-Stale: {$ref: "#/components/headers/Chirper-Stale"}
          content:
            application/json:
              schema:
                type: object
                required: [userId, readUpTo, notifications]
                properties:
                  userId: {$ref: "#/components/schemas/UserId"}
                  stale: {type: boolean, description: The share may lack recent writes.}
                  readUpTo: {type: integer}
                  notifications: {type: array, items: {type: object, required: [id, kind, actorId, time]}}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        default: {$ref: "#/components/responses/Problem"}

  /api/archive/media/{id}:
    get:
      operationId: getMediaArchive
      tags: [archive]
      summary: A user's pictures
      security: [{session: []}, {cookie: []}]
      parameters:
        - {$ref: "#/components/parameters/Id"}
      responses:
        "200":
          description: The media service's share.
          headers:
            Chirper-Stale: {$ref: "#/components/headers/Chirper-Stale"}
          content:
            application/json:
              schema:
                type: object
                required: [userId, pictures]
                properties:
                  userId: {$ref: "#/components/schemas/UserId"}
                  stale: {type: boolean, description: The share may lack recent writes.}
                  pictures: {type: array, items: {type: object, required: [id, url, thumbnailUrl, width, height, uploadedAt]}}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        default: {$ref: "#/components/responses/Problem"}

  /api/archive/search/{id}:
    get:
      operationId: getSearchArchive
      tags: [archive]
      summary: Nothing but the id, since the index holds only copies
      security: [{session: []}, {cookie: []}]
      parameters:
        - {$ref: "#/components/parameters/Id"}
      responses:
        "200":
          description: The search service's share.
          headers:
            Chirper-Stale: {$ref: "#/components/headers/Chirper-Stale"}
          content:
            application/json:
              schema:
                type: object
                required: [userId]
                properties:
                  userId: {$ref: "#/components/schemas/UserId"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        default: {$ref: "#/components/responses/Problem"}

  /api/archive/presence/{id}:
    get:
      operationId: getPresenceArchive
      tags: [archive]
      summary: When a user was last seen
      security: [{session: []}, {cookie: []}]
      parameters:
        - {$ref: "#/components/parameters/Id"}
      responses:
        "200":
          description: The presence service's share.
          headers:
            Chirper-Stale: {$ref: "#/components/headers/Chirper-Stale"}
          content:
            application/json:
              schema:
                type: object
                required: [userId, presence]
                properties:
                  userId: {$ref: "#/components/schemas/UserId"}
                  presence: {$ref: "#/components/schemas/Presence"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        default: {$ref: "#/components/responses/Problem"}

  /api/status:
    get:
      operationId: getStatus
      tags: [gateway]
      summary: List the services
      responses:
        "200":
          description: Each has a ready instance, and can write.
          content: {application/json: {schema: {$ref: "#/components/schemas/Status"}}}
        "503":
          description: One is down, or its store refuses writes.
          headers:
            Retry-After: {$ref: "#/components/headers/Retry-After"}
          content: {application/problem+json: {schema: {$ref: "#/components/schemas/Status"}}}
        default: {$ref: "#/components/responses/Problem"}

  /api/openapi.yaml:
    get:
      operationId: getOpenApiYaml
      tags: [gateway]
      summary: Get this document as YAML
      responses:
        "200":
          description: The document.
          content: {application/yaml: {schema: {type: object}}}
        default: {$ref: "#/components/responses/Problem"}

  /api/openapi.json:
    get:
      operationId: getOpenApiJson
      tags: [gateway]
      summary: Get this document as JSON
      responses:
        "200":
          description: The document.
          content: {application/json: {schema: {type: object}}}
        default: {$ref: "#/components/responses/Problem"}

  /api/asyncapi.yaml:
    get:
      operationId: getAsyncApiYaml
      tags: [gateway]
      summary: Get the description of the sockets and events as YAML
      responses:
        "200":
          description: The document.
          content: {application/yaml: {schema: {type: object}}}
        default: {$ref: "#/components/responses/Problem"}

  /api/asyncapi.json:
    get:
      operationId: getAsyncApiJson
      tags: [gateway]
      summary: Get the description of the sockets and events as JSON
      responses:
        "200":
          description: The document.
          content: {application/json: {schema: {type: object}}}
        default: {$ref: "#/components/responses/Problem"}

  /api/operator/system:
    get:
      operationId: getSystem
      tags: [operator]
      summary: Describe the services and their instances
      security: [{operator: []}]
      responses:
        "200":
          description: What this gateway knows.
          content: {application/json: {schema: {$ref: "#/components/schemas/System"}}}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        default: {$ref: "#/components/responses/Problem"}

  /api/operator/targets:
    get:
      operationId: listTargets
      tags: [operator]
      summary: List each process's metrics address
      security: [{operator: []}]
      responses:
        "200":
          description: In the form of Prometheus's HTTP service discovery.
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Target"}}}}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        default: {$ref: "#/components/responses/Problem"}

  /api/operator/processes:
    get:
      operationId: listProcesses
      tags: [operator]
      summary: List the processes
      security: [{operator: []}]
      responses:
        "200": {$ref: "#/components/responses/Processes"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        default: {$ref: "#/components/responses/Problem"}

  /api/operator/processes/{action}/{name}:
    parameters:
      - {$ref: "#/components/parameters/Action"}
      - {$ref: "#/components/parameters/Part"}
    post:
      operationId: actOnPart
      tags: [operator]
      summary: Act on all of a part's processes
      description: Only a system that "chirper dev" runs takes this. It answers when the effect is complete.
      security: [{operator: []}]
      responses:
        "200": {$ref: "#/components/responses/Processes"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/Problem"}

  /api/operator/processes/{action}/{name}/{instance}:
    parameters:
      - {$ref: "#/components/parameters/Action"}
      - {$ref: "#/components/parameters/Part"}
      - {name: instance, in: path, required: true, schema: {type: integer, minimum: 1}}
    post:
      operationId: actOnProcess
      tags: [operator]
      summary: Act on one process
      security: [{operator: []}]
      responses:
        "200": {$ref: "#/components/responses/Processes"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/Problem"}

  /api/operator/consumers:
    get:
      operationId: listConsumers
      tags: [operator]
      summary: List the consumers
      security: [{operator: []}]
      responses:
        "200": {$ref: "#/components/responses/Consumers"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        default: {$ref: "#/components/responses/Problem"}

  /api/operator/consumers/{order}/{service}/{name}:
    parameters:
      - {name: order, in: path, required: true, schema: {type: string, enum: [pause, resume, skip, rebuild]}}
      - {name: service, in: path, required: true, schema: {type: string}, example: chirp}
      - {name: name, in: path, required: true, schema: {type: string}, example: like-counts}
    post:
      operationId: orderConsumer
      tags: [operator]
      summary: Give a consumer an order
      security: [{operator: []}]
      responses:
        "200": {$ref: "#/components/responses/Consumers"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/Problem"}

  /api/operator/verify:
    post:
      operationId: verify
      tags: [operator]
      summary: Compare every read model with a fresh fold of the logs
      security: [{operator: []}]
      responses:
        "200":
          description: One verdict for each, also if some differ.
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Verdict"}}}}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        default: {$ref: "#/components/responses/Problem"}

  /api/operator/settings:
    get:
      operationId: getSettings
      tags: [operator]
      summary: Read the settings
      security: [{operator: []}]
      responses:
        "200": {$ref: "#/components/responses/Settings"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        default: {$ref: "#/components/responses/Problem"}

  /api/operator/settings/{key}:
    parameters:
      - {name: key, in: path, required: true, schema: {type: string}, example: like.slow}
    put:
      operationId: set
      tags: [operator]
      summary: Change a setting on all instances
      security: [{operator: []}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Setting"}}}
      responses:
        "200": {$ref: "#/components/responses/Settings"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        default: {$ref: "#/components/responses/Problem"}

  /api/operator/logs/{log}/events:
    parameters:
      - {$ref: "#/components/parameters/Log"}
    get:
      operationId: listEvents
      tags: [operator]
      summary: Browse a log backwards
      security: [{operator: []}]
      parameters:
        - {name: limit, in: query, description: More than 200 counts as 200., schema: {type: integer, minimum: 1, default: 50}}
        - {name: partition, in: query, schema: {type: integer, minimum: 0}}
        - {name: before, in: query, description: The last page's next., schema: {type: string}}
        - name: about
          in: query
          description: >-
            Keeps the events that have this as their key, as the key's part before a slash, or as the value of a
            field, in any case. A search stops after about 2 s, so a page can be short or empty and still have a next.
          schema: {type: string}
      responses:
        "200":
          description: A page.
          content: {application/json: {schema: {$ref: "#/components/schemas/EventPage"}}}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/Problem"}

  /api/operator/logs/{log}/state:
    parameters:
      - {$ref: "#/components/parameters/Log"}
    get:
      operationId: getState
      tags: [operator]
      summary: Fold an entity's events
      security: [{operator: []}]
      parameters:
        - {name: key, in: query, required: true, schema: {type: string}}
        - {name: offset, in: query, description: The last event to include., schema: {type: integer, minimum: 0}}
        - {name: number, in: query, description: "In place of offset: how many of the entity's events to include.", schema: {type: integer, minimum: 0}}
      responses:
        "200":
          description: The entity, without its private events.
          content: {application/json: {schema: {$ref: "#/components/schemas/History"}}}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/Problem"}

  /api/operator/logs/{log}/commits:
    parameters:
      - {$ref: "#/components/parameters/Log"}
    get:
      operationId: listCommits
      tags: [operator]
      summary: Read a log as it is stored
      description: An export of a running system is made of these. They hold private events too, such as password hashes.
      security: [{operator: []}]
      parameters:
        - {name: partition, in: query, description: Leave it out for the log's description., schema: {type: integer, minimum: 0}}
        - {name: from, in: query, description: The first slot., schema: {type: integer, minimum: 1, default: 1}}
        - {name: limit, in: query, description: More than 64 counts as 64., schema: {type: integer, minimum: 1, default: 64}}
      responses:
        "200":
          description: Commits in the order of their slots. A page also ends after about 4 MiB, so read on until one is empty.
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Commit"}}}}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/Problem"}

  /api/operator/users/{id}:
    parameters:
      - {$ref: "#/components/parameters/Id"}
    get:
      operationId: getAccount
      tags: [operator]
      summary: Show an account's state
      security: [{operator: []}]
      responses:
        "200": {$ref: "#/components/responses/Account"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/Problem"}

  /api/operator/users/{id}/suspend:
    parameters:
      - {$ref: "#/components/parameters/Id"}
    post:
      operationId: suspend
      tags: [operator]
      summary: Suspend an account
      description: Its tokens end, it can't sign in, and it is hidden. A grace period runs on.
      security: [{operator: []}]
      responses:
        "200": {$ref: "#/components/responses/Account"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Problem", description: "account_erased: it is erased, or being erased."}
        default: {$ref: "#/components/responses/Problem"}

  /api/operator/users/{id}/unsuspend:
    parameters:
      - {$ref: "#/components/parameters/Id"}
    post:
      operationId: unsuspend
      tags: [operator]
      summary: Undo a suspension
      security: [{operator: []}]
      responses:
        "200": {$ref: "#/components/responses/Account"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Problem", description: "account_erased: it is erased, or being erased."}
        default: {$ref: "#/components/responses/Problem"}

  /api/operator/users/{id}/reset:
    parameters:
      - {$ref: "#/components/parameters/Id"}
    post:
      operationId: createResetLink
      tags: [operator]
      summary: Make a link that sets a new password
      security: [{operator: []}]
      responses:
        "200":
          description: It is good once, and replaces any earlier one. Only a hash of its code is stored.
          content:
            application/json:
              schema:
                type: object
                required: [link, expiresAt]
                properties:
                  link: {type: string}
                  expiresAt: {type: string, format: date-time}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        "409": {$ref: "#/components/responses/Problem", description: "account_erased: it is erased, or being erased."}
        default: {$ref: "#/components/responses/Problem"}

  /api/operator/users/{id}/erase:
    parameters:
      - {$ref: "#/components/parameters/Id"}
    post:
      operationId: erase
      tags: [operator]
      summary: Erase an account with no grace period
      description: One that is erased already is erased again, as is needed after a restore.
      security: [{operator: []}]
      parameters:
        - {name: force, in: query, description: Also erase and reserve an id that nobody has., schema: {type: boolean}}
      responses:
        "200": {$ref: "#/components/responses/Account"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/Problem"}

  /api/operator/erased:
    get:
      operationId: listErased
      tags: [operator]
      summary: List the erased accounts
      security: [{operator: []}]
      parameters:
        - {$ref: "#/components/parameters/Limit"}
        - {$ref: "#/components/parameters/Cursor"}
      responses:
        "200": {$ref: "#/components/responses/Ids"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        default: {$ref: "#/components/responses/Problem"}

  /api/operator/participants:
    get:
      operationId: listParticipants
      tags: [operator]
      summary: List the participants that every erasure waits for
      security: [{operator: []}]
      responses:
        "200": {$ref: "#/components/responses/Participants"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        default: {$ref: "#/components/responses/Problem"}

  /api/operator/participants/{name}:
    parameters:
      - {name: name, in: path, required: true, schema: {type: string}, example: search-2}
    delete:
      operationId: retire
      tags: [operator]
      summary: Stop waiting for a participant that is gone for good
      description: One that is running gets a 400.
      security: [{operator: []}]
      responses:
        "200": {$ref: "#/components/responses/Participants"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        "404": {$ref: "#/components/responses/NotFound"}
        default: {$ref: "#/components/responses/Problem"}

  /api/operator/traces/{trace}:
    parameters:
      - {name: trace, in: path, required: true, description: A Chirper-Trace header or an event's traceparent., schema: {type: string}}
    get:
      operationId: getTrace
      tags: [operator]
      summary: Follow a request
      security: [{operator: []}]
      responses:
        "200":
          description: The spans that live processes remember, in the order in which they began.
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/TraceSpan"}}}}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "403": {$ref: "#/components/responses/Forbidden"}
        default: {$ref: "#/components/responses/Problem"}

components:
  securitySchemes:
    session: {type: http, scheme: bearer, description: The token from signing in. A route that names a user is that user's alone.}
    cookie: {type: apiKey, in: cookie, name: chirper_session, description: The same token as a cookie.}
    operator: {type: http, scheme: bearer, description: From "chirper token --scope operator".}

  parameters:
    Id: {name: id, in: path, required: true, schema: {$ref: "#/components/schemas/TypedId"}}
    Uuid: {name: uuid, in: path, required: true, schema: {$ref: "#/components/schemas/Uuid"}}
    PictureId: {name: pictureId, in: path, required: true, schema: {$ref: "#/components/schemas/Uuid"}}
    Key:
      name: Idempotency-Key
      in: header
      description: >-
        A repeat by the same user changes nothing and gets the first answer. Another request with the same key gets 422.
        The key has 255 characters at most. It may be written as a string of RFC 8941, in quotes, and is then the same key.
      schema: {type: string, maxLength: 512}
    After:
      name: Chirper-After
      in: header
      description: >-
        Values of Chirper-Offset, with commas between. The read waits up to a second for those writes. The value head
        stands for all that the logs have now. Beside it, an offset that its log doesn't have is a 409 offset_ahead.
      schema: {type: string}
    Limit: {name: limit, in: query, description: More than the most counts as the most., schema: {type: integer, minimum: 1}}
    Cursor: {name: cursor, in: query, description: From a Link header., schema: {type: string}}
    Query: {name: q, in: query, required: true, description: Quotes and operators are text., schema: {type: string, minLength: 1}}
    Action: {name: action, in: path, required: true, schema: {type: string, enum: [kill, stop, start, recycle, freeze, thaw]}}
    Part: {name: name, in: path, required: true, schema: {type: string}, example: like}
    Log: {name: log, in: path, required: true, schema: {type: string}, example: like}

  headers:
    Chirper-Offset:
      description: The write's place, as LOG:PARTITION:OFFSET.
      required: true
      schema: {type: string, pattern: '^[a-z]+:\d+:\d+$'}
    Idempotency-Key: {description: The one that the gateway made if the request had none., schema: {type: string}}
    Chirper-Stale: {description: The answer may lack some writes., schema: {type: string, const: "true"}}
    Link: {description: The next page while more remain., schema: {type: string, pattern: '^</api/.+>; rel="next"$'}}
    Retry-After: {description: Seconds to wait after a 429 or a 503., schema: {type: string, pattern: '^\d+$'}}

  responses:
    Written:
      description: Done.
      headers:
        Chirper-Offset: {$ref: "#/components/headers/Chirper-Offset"}
        Idempotency-Key: {$ref: "#/components/headers/Idempotency-Key"}
    SignedIn:
      description: A new session's token, good for 30 days, which is also set as an HttpOnly cookie.
      headers:
        Chirper-Offset: {$ref: "#/components/headers/Chirper-Offset"}
        Idempotency-Key: {$ref: "#/components/headers/Idempotency-Key"}
      content: {application/json: {schema: {$ref: "#/components/schemas/Session"}}}
    Followed:
      description: A token with which to like the friend's chirps.
      headers:
        Chirper-Offset: {$ref: "#/components/headers/Chirper-Offset"}
        Idempotency-Key: {$ref: "#/components/headers/Idempotency-Key"}
      content: {application/json: {schema: {$ref: "#/components/schemas/FriendToken"}}}
    Posted:
      description: The chirp as it was posted, with no likes.
      headers:
        Chirper-Offset: {$ref: "#/components/headers/Chirper-Offset"}
        Idempotency-Key: {$ref: "#/components/headers/Idempotency-Key"}
      content: {application/json: {schema: {$ref: "#/components/schemas/Chirp"}}}
    Picture:
      description: The picture, with no metadata. A browser may keep it, but must ask before it shows it again.
      headers:
        ETag: {schema: {type: string}}
        Chirper-Stale: {$ref: "#/components/headers/Chirper-Stale"}
      content: {image/jpeg: {}, image/png: {}}
    Likes:
      description: The chirp's new total.
      headers:
        Chirper-Offset: {$ref: "#/components/headers/Chirper-Offset"}
        Idempotency-Key: {$ref: "#/components/headers/Idempotency-Key"}
      content: {application/json: {schema: {$ref: "#/components/schemas/Likes"}}}
    Chirps:
      description: Newest first, 20 by default and 200 at most.
      headers:
        Link: {$ref: "#/components/headers/Link"}
        Chirper-Stale: {$ref: "#/components/headers/Chirper-Stale"}
      content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Chirp"}}}}
    Ids:
      description: In alphabetical order, 1,000 at most.
      headers:
        Link: {$ref: "#/components/headers/Link"}
        Chirper-Stale: {$ref: "#/components/headers/Chirper-Stale"}
      content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/UserId"}}}}
    Account:
      description: The account as it is now.
      headers:
        Chirper-Offset: {description: "After a write, its place as LOG:PARTITION:OFFSET.", schema: {type: string}}
      content:
        application/json:
          schema:
            type: object
            required: [userId, state]
            properties:
              userId: {$ref: "#/components/schemas/UserId"}
              name: {type: string}
              state: {type: string, enum: [active, suspended, deactivated, erasing, erased]}
              eraseAt: {type: string, format: date-time, description: "When the grace period ends, if one is running."}
              waitingFor: {type: array, items: {type: string}, description: The services that have yet to do the present step of its erasure.}
    Participants:
      description: A service with a log has its own name. One without has an entry for each instance, such as search-1.
      content:
        application/json:
          schema:
            type: array
            items: {type: object, required: [name, up], properties: {name: {type: string}, up: {type: boolean}}}
    Processes:
      description: The processes as they are now.
      content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Process"}}}}
    Consumers:
      description: The consumers as they are now.
      content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Consumer"}}}}
    Settings:
      description: The settings, once all live instances have them.
      content: {application/json: {schema: {$ref: "#/components/schemas/Settings"}}}
    Unauthorized:
      description: The token is missing, forged or expired.
      headers:
        Idempotency-Key: {$ref: "#/components/headers/Idempotency-Key"}
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
    Forbidden:
      description: The token is another user's, or has too small a scope.
      headers:
        Idempotency-Key: {$ref: "#/components/headers/Idempotency-Key"}
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
    NotFound:
      description: There is no such thing.
      headers:
        Idempotency-Key: {$ref: "#/components/headers/Idempotency-Key"}
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
    Problem:
      description: |
        A refusal. Any route may give 400 for bad input, 413 for a body over 256 KiB, 429 for too many writes,
        and 503 while its service is down or full. After outcome_unknown the write may have happened: send it
        again with the same key.
      headers:
        Retry-After: {$ref: "#/components/headers/Retry-After"}
        Idempotency-Key: {$ref: "#/components/headers/Idempotency-Key"}
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}

  schemas:
    UserId: {type: string, pattern: '^([a-z0-9_]([a-z0-9_-]{0,28}[a-z0-9_])?|~[a-z][a-z0-9]{0,28})$', examples: [wren]}
    TypedId: {type: string, description: "A user id, in which case, outer spaces and a leading @ don't matter.", examples: [wren]}
    Uuid: {type: string, format: uuid}
    Chirp:
      type: object
      required: [userId, uuid, message, timestamp, mentions, hashtags, urls]
      properties:
        userId: {$ref: "#/components/schemas/UserId"}
        uuid: {$ref: "#/components/schemas/Uuid"}
        message: {type: string}
        timestamp: {type: string, format: date-time}
        mentions: {type: array, items: {$ref: "#/components/schemas/Span"}}
        hashtags: {type: array, items: {$ref: "#/components/schemas/Span"}}
        urls: {type: array, items: {$ref: "#/components/schemas/Span"}}
        media: {type: array, minItems: 1, maxItems: 4, items: {$ref: "#/components/schemas/Picture"}}
        likes: {type: integer, minimum: 0, description: Only search leaves this out.}
        likesOffset: {type: integer, description: "Of two counts for one chirp, the one with the higher offset is newer."}
        liked: {type: boolean, description: "By the reader, if one is signed in."}
        name: {type: string, description: "The author's, in a feed and in search."}
        replyTo: {$ref: "#/components/schemas/ChirpRef", description: The chirp that this one answers.}
        root: {$ref: "#/components/schemas/ChirpRef", description: "Of a reply, the first chirp of its thread."}
        replies: {type: integer, minimum: 0, description: "The direct ones, those that the reader is not shown included. Only search leaves this out."}
        reposts: {type: integer, minimum: 0, description: Only search leaves this out.}
        countsVersion: {type: integer, description: "Of two counts of replies and reposts for one chirp, the one with the higher version is newer."}
        reposted: {type: boolean, description: "By the reader, if one is signed in."}
        likeToken: {type: string, description: "A Friend-Token for this one chirp, good for an hour. It comes with a reply or a reposted chirp."}
        repostedBy: {type: array, items: {$ref: "#/components/schemas/UserId"}, description: "In a feed with reposts: the reader and friends who repost it, the earliest first."}
        repostedByName: {type: string, description: Of the first of them.}
        repostedAt: {type: string, format: date-time, description: "Its place in that feed, if a repost brought it in."}
    ScheduledChirp:
      type: object
      required: [uuid, message, at]
      properties:
        uuid: {$ref: "#/components/schemas/Uuid"}
        message: {type: string}
        at: {type: string, format: date-time}
        missed: {type: boolean, description: "Its time came while the account was not active, so it waits until it is scheduled again."}
    Picture:
      type: object
      required: [id, url, thumbnailUrl, width, height, alt]
      properties:
        id: {$ref: "#/components/schemas/Uuid"}
        url: {type: string, description: A path on the gateway.}
        thumbnailUrl: {type: string}
        width: {type: integer, minimum: 1, maximum: 2048}
        height: {type: integer, minimum: 1, maximum: 2048}
        alt: {type: string, description: What it shows. It may be empty.}
    ChirpRef:
      type: object
      required: [userId, uuid]
      properties:
        userId: {$ref: "#/components/schemas/UserId"}
        uuid: {$ref: "#/components/schemas/Uuid"}
    TypedChirpRef:
      type: object
      required: [userId, uuid]
      properties:
        userId: {$ref: "#/components/schemas/TypedId"}
        uuid: {$ref: "#/components/schemas/Uuid"}
    Span:
      description: A part of a message in UTF-8 bytes, sign included and end exclusive.
      type: object
      required: [value, start, end]
      properties:
        value: {type: string, description: "In lower case without the sign. A URL is as typed, after https:// if it had no scheme."}
        start: {type: integer, minimum: 0}
        end: {type: integer, minimum: 0}
    Presence:
      type: object
      required: [userId, online, lastSeen]
      properties:
        userId: {$ref: "#/components/schemas/UserId"}
        online: {type: boolean}
        lastSeen: {type: [string, "null"], format: date-time, description: Null when unknown.}
    Event:
      type: object
      required: [partition, offset, id, type, key, time, data]
      properties:
        kind: {type: string, const: event, description: On a stream.}
        partition: {type: integer, minimum: 0}
        offset: {type: integer, minimum: 1}
        id: {type: string, description: "The same at every delivery. No other event has it, in any log, even one that gets the same offset after a restore. Treat it as opaque."}
        type: {type: string}
        key: {type: string, description: The entity's.}
        time: {type: string, format: date-time}
        data: {type: object}
        erased: {type: boolean, description: Its personal fields have been emptied.}
        erases: {type: boolean, description: It erases the personal fields of its entity's earlier events.}
        traceparent: {type: string, pattern: '^00-[0-9a-f]{32}-[0-9a-f]{16}-[0-9a-f]{2}$', description: The W3C trace context of its cause.}
    Problem:
      type: object
      required: [title, status, detail, code]
      properties:
        title: {type: string}
        status: {type: integer}
        detail: {type: string, description: For people.}
        reason:
          type: string
          description: With unauthorized, why the session has ended.
          enum: [signed_out, password_changed, suspended, deleted, account_lost]
        code:
          type: string
          enum: [invalid_request, unauthorized, wrong_password, forbidden, cross_origin, friend_token_invalid,
            friend_token_expired, not_found, method_not_allowed, user_exists, chirp_exists, blocked, offset_ahead, epoch_mismatch,
            invalid_reset_code, account_suspended, account_deactivated, account_erased, erased, unsupported_media, quota_exceeded, ticket_invalid, ticket_expired,
            history_diverged, too_large, idempotency_key_reused, rate_limited, internal, unavailable, overloaded, outcome_unknown]
    SignUp:
      type: object
      required: [userId, name, password]
      properties:
        userId: {$ref: "#/components/schemas/TypedId"}
        name: {type: string, description: 1 to 50 grapheme clusters on one line.}
        password: {type: string, format: password, description: At least 8 grapheme clusters and at most 256 bytes.}
        friends: {type: array, maxItems: 100, items: {$ref: "#/components/schemas/TypedId"}}
    SignIn:
      type: object
      required: [userId, password]
      properties:
        userId: {$ref: "#/components/schemas/TypedId"}
        password: {type: string, format: password}
        reactivate: {type: boolean, description: Undo the account's deletion during its grace period.}
    Session:
      type: object
      required: [userId, token, expiresAt]
      properties:
        userId: {$ref: "#/components/schemas/UserId"}
        token: {type: string}
        expiresAt: {type: string, format: date-time}
    User:
      type: object
      required: [userId, name, bio, friends, followerCount]
      properties:
        userId: {$ref: "#/components/schemas/UserId"}
        name: {type: string}
        bio: {type: string}
        avatarUrl: {type: string, description: "A path on the gateway, if the user has an avatar."}
        friends: {type: array, items: {$ref: "#/components/schemas/UserId"}}
        followerCount: {type: integer, minimum: 0}
        followed: {type: boolean, description: True if followerCount includes the signed-in reader. Otherwise it is left out.}
    ProfileChange:
      type: object
      properties:
        name: {type: string, description: 1 to 50 grapheme clusters on one line.}
        bio: {type: string, description: Up to 160 grapheme clusters.}
        avatar: {type: [string, "null"], description: "The ticket of an upload, or null to have none."}
    Friend:
      type: object
      required: [friendId]
      properties:
        friendId: {$ref: "#/components/schemas/TypedId"}
    FriendToken:
      description: Proof of a follow, good for an hour.
      type: object
      required: [friendId, token, expiresAt]
      properties:
        friendId: {$ref: "#/components/schemas/UserId"}
        token: {type: string}
        expiresAt: {type: string, format: date-time}
    Upload:
      type: object
      required: [id, url, thumbnailUrl, width, height, ticket, expiresAt]
      properties:
        id: {$ref: "#/components/schemas/Uuid"}
        url: {type: string, description: A path on the gateway.}
        thumbnailUrl: {type: string}
        width: {type: integer, minimum: 1, maximum: 2048}
        height: {type: integer, minimum: 1, maximum: 2048}
        ticket: {type: string, description: "For a chirp or a profile of the same user."}
        expiresAt: {type: string, format: date-time, description: "When the ticket stops working, and an unused picture goes."}
    Post:
      type: object
      anyOf: [{required: [message]}, {required: [media]}]
      properties:
        message: {type: string, description: "1 to 280 grapheme clusters and at most 10 KiB. With pictures, it may be empty."}
        media:
          type: array
          maxItems: 4
          items:
            type: object
            required: [ticket]
            properties:
              ticket: {type: string, description: From an upload.}
              alt: {type: string, description: "Up to 1,500 grapheme clusters and 10 KiB."}
        uuid: {$ref: "#/components/schemas/Uuid"}
        userId: {$ref: "#/components/schemas/TypedId", description: "If given, it must be the path's."}
        replyTo: {$ref: "#/components/schemas/TypedChirpRef", description: The chirp to answer. It may have been deleted.}
    Thread:
      type: object
      required: [ancestors, chirp]
      properties:
        root: {$ref: "#/components/schemas/ChirpOrGone", description: Only if the ancestors don't reach it.}
        ancestors: {type: array, items: {$ref: "#/components/schemas/ChirpOrGone"}, description: "The nearest that the chirp answers, oldest first."}
        chirp: {$ref: "#/components/schemas/ChirpOrGone"}
    ChirpOrGone:
      oneOf:
        - $ref: "#/components/schemas/Chirp"
        - $ref: "#/components/schemas/Gone"
    Gone:
      description: The place in a thread of a chirp that the reader is not shown.
      type: object
      required: [userId, uuid, gone, replies]
      properties:
        userId: {$ref: "#/components/schemas/UserId"}
        uuid: {$ref: "#/components/schemas/Uuid"}
        gone: {type: string, enum: [deleted, hidden, blocked]}
        replyTo: {$ref: "#/components/schemas/ChirpRef"}
        replies: {type: integer, minimum: 0}
    Likes:
      type: object
      required: [likes]
      properties:
        likes: {type: integer, minimum: 0}
    Notification:
      type: object
      required: [id, kind, actorId, actorName, time, read]
      properties:
        id: {type: integer}
        kind: {type: string, enum: [like, follow, mention, reply, repost]}
        actorId: {$ref: "#/components/schemas/UserId"}
        actorName: {type: string}
        time: {type: string, format: date-time}
        read: {type: boolean}
        chirp:
          type: object
          required: [userId, uuid, message, timestamp]
          properties:
            userId: {$ref: "#/components/schemas/UserId"}
            uuid: {$ref: "#/components/schemas/Uuid"}
            message: {type: string}
            timestamp: {type: string, format: date-time}
            media: {type: array, minItems: 1, maxItems: 4, items: {$ref: "#/components/schemas/Picture"}}
            replyTo: {$ref: "#/components/schemas/ChirpRef"}
            root: {$ref: "#/components/schemas/ChirpRef"}
    ReadUpTo:
      type: object
      required: [upTo]
      properties:
        upTo: {type: integer, minimum: 0, description: "A notification's id, inclusive."}
    Person:
      type: object
      required: [userId, name]
      properties:
        userId: {$ref: "#/components/schemas/UserId"}
        name: {type: string}
    Trend:
      type: object
      required: [tag, count]
      properties:
        tag: {type: string, description: In lower case.}
        spelling: {type: string, description: The tag as most chirps have it.}
        count: {type: integer, minimum: 0}
    Status:
      type: object
      required: [services]
      properties:
        services:
          type: array
          items:
            type: object
            required: [name, ready, instances]
            properties:
              name: {type: string}
              ready: {type: boolean}
              instances: {type: integer, minimum: 0}
              readOnly: {type: boolean, description: "True while its store refuses writes, as on a full disk. It is still ready for reads."}
        code: {type: string, const: unavailable}
        detail: {type: string}
    System:
      type: object
      required: [metrics, routes, services]
      properties:
        metrics: {type: string, description: The URL of this gateway's own.}
        routes: {type: array, items: {type: string}, description: The gateway's own.}
        services: {type: array, items: {$ref: "#/components/schemas/Service"}}
    Service:
      type: object
      required: [name, partitions, consumers, routes, instances]
      properties:
        name: {type: string}
        partitions: {type: integer, minimum: 0, description: 0 if it has no log.}
        consumers: {type: object, additionalProperties: {type: string}, description: Each with the log that it reads.}
        routes: {type: array, items: {type: string}}
        instances:
          type: array
          items:
            type: object
            required: [id, service, number, url, pid, ready]
            properties:
              id: {type: string}
              service: {type: string}
              number: {type: integer}
              url: {type: string}
              pid: {type: integer}
              ready: {type: boolean}
              unwritable: {type: string, description: "Why its store refuses writes, if it does."}
              notice: {type: string, description: "What it tells all other instances, such as that it takes part in erasure. Treat it as opaque."}
    Target:
      type: object
      required: [targets, labels]
      properties:
        targets: {type: array, items: {type: string}}
        labels:
          type: object
          required: [part, number]
          properties:
            part: {type: string}
            number: {type: string}
    Process:
      type: object
      required: [service, instance, pid, addr, state]
      properties:
        service: {type: string}
        instance: {type: integer}
        pid: {type: integer, description: 0 while it is down.}
        addr: {type: string}
        state: {type: string, enum: [starting, up, frozen, down]}
    Offsets: {type: [object, "null"], description: By partition. Null while unknown., additionalProperties: {type: integer}}
    Consumer:
      type: object
      required: [name, log, state, lag, offsets, heads, owners, controllable, generation]
      properties:
        name: {type: string, examples: [chirp/like-counts]}
        log: {type: string}
        kind: {type: string, enum: [projection, reactor], description: Left out while unknown.}
        state: {type: string, enum: [running, catching-up, waiting, failing, paused, rebuilding, down]}
        lag: {type: integer, minimum: 0, description: In events. 0 while unknown.}
        offsets: {$ref: "#/components/schemas/Offsets"}
        heads: {$ref: "#/components/schemas/Offsets"}
        owners: {type: object, additionalProperties: {type: string}, description: By partition.}
        controllable: {type: boolean, description: It takes control commands.}
        generation: {type: integer, minimum: 0, description: Of the tables that serve.}
        rebuild:
          type: object
          required: [generation, lag]
          properties:
            generation: {type: integer, minimum: 0}
            lag: {type: integer, minimum: 0}
        verifying:
          description: How far a verify has come. It first reads the rows, and then folds the log.
          type: object
          required: [rows, folded, events]
          properties:
            rows: {type: integer, minimum: 0}
            folded: {type: integer, minimum: 0}
            events: {type: integer, minimum: 0}
        error: {type: string, description: What holds it up now.}
        failing: {type: array, items: {$ref: "#/components/schemas/Failure"}}
        skipped: {type: array, items: {$ref: "#/components/schemas/Failure"}}
        lastError: {$ref: "#/components/schemas/Failure"}
        restarted:
          $ref: "#/components/schemas/Failure"
          description: When and why it last began again by itself, because its log had lost history. The generation is the one that it gave up.
    Failure:
      description: It has an id, a type and an offset if the fault lies with an event.
      type: object
      required: [generation, partition, error, time]
      properties:
        generation: {type: integer, minimum: 0}
        partition: {type: integer, minimum: 0}
        error: {type: string}
        time: {type: string, format: date-time}
        id: {type: string}
        type: {type: string}
        offset: {type: integer}
    Verdict:
      type: object
      required: [name, ok, rows]
      properties:
        name: {type: string}
        ok: {type: boolean}
        rows: {type: integer, minimum: 0}
        problems: {type: array, items: {type: string}}
    Setting:
      type: object
      required: [value]
      properties:
        value: {type: string}
    Settings:
      type: object
      required: [values, kinds]
      properties:
        values: {type: object, additionalProperties: {type: string}, description: Those that are not at their default.}
        kinds:
          type: array
          items:
            type: object
            required: [name, default, example, help, perService]
            properties:
              name: {type: string}
              default: {type: string}
              example: {type: string}
              help: {type: string}
              perService: {type: boolean, description: "A service may stand in front, as in like.slow."}
    EventPage:
      type: object
      required: [heads, events, next]
      properties:
        heads: {$ref: "#/components/schemas/Offsets"}
        events: {type: array, items: {$ref: "#/components/schemas/Event"}, description: Newest first.}
        next: {type: string, description: Empty on the last page.}
    Commit:
      type: object
      required: [slot, data]
      properties:
        slot: {type: integer, minimum: 1}
        data: {type: string, contentEncoding: base64, description: Its shape belongs to the stored format and may change.}
    History:
      type: object
      required: [key, offset, state, events]
      properties:
        key: {type: string}
        offset: {type: integer, minimum: 0}
        number: {type: integer, minimum: 0, description: "Of the last event among the entity's own, counting from 1."}
        state: {description: Its shape belongs to the service and may change.}
        events: {type: array, items: {$ref: "#/components/schemas/Event"}, description: "The last 100, oldest first."}
    TraceSpan:
      type: object
      required: [id, parent, name, kind, service, instance, start, millis, attributes]
      properties:
        id: {type: string}
        parent: {type: string}
        name: {type: string}
        kind: {type: string}
        service: {type: string}
        instance: {type: integer}
        start: {type: string, format: date-time}
        millis: {type: number}
        attributes: {type: object, additionalProperties: {type: string}}
        error: {type: string}
