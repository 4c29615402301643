asyncapi: 3.0.0
info:
  title: Chirper
  version: "1"
  description: |
    The WebSockets of a small event-sourced social network, and the events in its logs. Its HTTP API is in
    /api/openapi.yaml. Operations are the server's: it sends what a client receives.

    Each text frame is one JSON value. Ignore kinds, types and fields that you don't know.

    The server pings, and drops a peer that stops answering or reading. It closes with 1001 when it stops,
    1008 for a bad frame or a session that has ended, 1009 for a frame over 256 KiB, and 1013 when the client should connect again.
defaultContentType: application/json
servers:
  gateway:
    host: "{host}"
    protocol: ws
    variables:
      host: {default: "127.0.0.1:9000"}

channels:
  chirpsLive:
    address: /api/chirpstream/live
    description: Some authors' last 10 chirps in all, oldest first, and then new ones. None comes twice.
    messages:
      Authors: {$ref: "#/components/messages/Authors"}
      Chirp: {$ref: "#/components/messages/Chirp"}

  chirpsHistory:
    address: /api/chirpstream/history
    description: Some authors' chirps since a time, oldest first. Then the server closes.
    messages:
      AuthorsSince: {$ref: "#/components/messages/AuthorsSince"}
      Chirp: {$ref: "#/components/messages/Chirp"}

  lagomLive:
    address: /api/chirps/live
    description: The same as chirpsLive, for Lagom's clients.
    messages:
      Authors: {$ref: "#/components/messages/Authors"}
      Chirp: {$ref: "#/components/messages/Chirp"}

  lagomHistory:
    address: /api/chirps/history
    description: The same as chirpsHistory, for Lagom's clients.
    messages:
      AuthorsSince: {$ref: "#/components/messages/AuthorsSince"}
      Chirp: {$ref: "#/components/messages/Chirp"}

  feedLive:
    address: /api/activity/{id}/live
    description: A feed's last 10 chirps, oldest first, and then new ones. A new follow counts at once.
    parameters: {id: {$ref: "#/components/parameters/id"}}
    messages:
      Chirp: {$ref: "#/components/messages/Chirp"}

  feedHistory:
    address: /api/activity/{id}/history
    description: A feed's last 7 days, oldest first. Then the server closes.
    parameters: {id: {$ref: "#/components/parameters/id"}}
    messages:
      Chirp: {$ref: "#/components/messages/Chirp"}

  updates:
    address: /api/activity/{id}/updates
    description: >-
      All that keeps an open page current. A change is sent after its projection has stored it, so a paused
      projection holds frames back.
    parameters: {id: {$ref: "#/components/parameters/id"}}
    messages:
      Wish: {$ref: "#/components/messages/Wish"}
      Feed: {$ref: "#/components/messages/Feed"}
      NewChirp: {$ref: "#/components/messages/NewChirp"}
      Deleted: {$ref: "#/components/messages/Deleted"}
      Likes: {$ref: "#/components/messages/Likes"}
      Counts: {$ref: "#/components/messages/Counts"}
      Repost: {$ref: "#/components/messages/Repost"}
      Reply: {$ref: "#/components/messages/Reply"}
      Name: {$ref: "#/components/messages/Name"}
      Notifications: {$ref: "#/components/messages/Notifications"}
      StillThere: {$ref: "#/components/messages/StillThere"}

  presence:
    address: /api/presence
    description: Who is online. Being connected, and reading, is being online.
    messages:
      Watch: {$ref: "#/components/messages/Watch"}
      Presence: {$ref: "#/components/messages/Presence"}

  beats:
    address: /api/presence/beats
    description: Between instances of the presence service, and not for clients.
    messages:
      Beats: {$ref: "#/components/messages/Beats"}

  friendLog:
    address: /api/streams/friend
    description: The friend log. An event's key is a user id.
    bindings: {$ref: "#/components/channelBindings/stream"}
    messages:
      Hello: {$ref: "#/components/messages/Hello"}
      Batch: {$ref: "#/components/messages/Batch"}
      CaughtUp: {$ref: "#/components/messages/CaughtUp"}
      Heartbeat: {$ref: "#/components/messages/Heartbeat"}
      UserCreated: {$ref: "#/components/messages/UserCreated"}
      TokensEnded: {$ref: "#/components/messages/TokensEnded"}
      ProfileChanged: {$ref: "#/components/messages/ProfileChanged"}
      AvatarChanged: {$ref: "#/components/messages/AvatarChanged"}
      FriendAdded: {$ref: "#/components/messages/FriendAdded"}
      FriendRemoved: {$ref: "#/components/messages/FriendRemoved"}
      AccountStateChanged: {$ref: "#/components/messages/AccountStateChanged"}
      ErasureRequested: {$ref: "#/components/messages/ErasureRequested"}
      DataErased: {$ref: "#/components/messages/DataErased"}
      ErasureConfirmed: {$ref: "#/components/messages/ErasureConfirmed"}
      UserErased: {$ref: "#/components/messages/UserErased"}
      UserBlocked: {$ref: "#/components/messages/UserBlocked"}
      UserUnblocked: {$ref: "#/components/messages/UserUnblocked"}
      UserMuted: {$ref: "#/components/messages/UserMuted"}
      UserUnmuted: {$ref: "#/components/messages/UserUnmuted"}

  chirpLog:
    address: /api/streams/chirp
    description: The chirp log. An event's key is author/uuid.
    bindings: {$ref: "#/components/channelBindings/stream"}
    messages:
      Hello: {$ref: "#/components/messages/Hello"}
      Batch: {$ref: "#/components/messages/Batch"}
      CaughtUp: {$ref: "#/components/messages/CaughtUp"}
      Heartbeat: {$ref: "#/components/messages/Heartbeat"}
      ChirpPosted: {$ref: "#/components/messages/ChirpPosted"}
      ChirpDeleted: {$ref: "#/components/messages/ChirpDeleted"}
      ChirpErased: {$ref: "#/components/messages/ChirpErased"}
      DataErased: {$ref: "#/components/messages/DataErased"}
      ChirpReposted: {$ref: "#/components/messages/ChirpReposted"}
      ChirpUnreposted: {$ref: "#/components/messages/ChirpUnreposted"}
      ChirpScheduled: {$ref: "#/components/messages/ChirpScheduled"}
      ChirpUnscheduled: {$ref: "#/components/messages/ChirpUnscheduled"}

  likeLog:
    address: /api/streams/like
    description: The like log. An event's key is the chirp's author/uuid.
    bindings: {$ref: "#/components/channelBindings/stream"}
    messages:
      Hello: {$ref: "#/components/messages/Hello"}
      Batch: {$ref: "#/components/messages/Batch"}
      CaughtUp: {$ref: "#/components/messages/CaughtUp"}
      Heartbeat: {$ref: "#/components/messages/Heartbeat"}
      ChirpLiked: {$ref: "#/components/messages/ChirpLiked"}
      ChirpUnliked: {$ref: "#/components/messages/ChirpUnliked"}
      DataErased: {$ref: "#/components/messages/DataErased"}

  activityLog:
    address: /api/streams/activity
    description: The activity log. An event's key is the id of the user who is notified.
    bindings: {$ref: "#/components/channelBindings/stream"}
    messages:
      Hello: {$ref: "#/components/messages/Hello"}
      Batch: {$ref: "#/components/messages/Batch"}
      CaughtUp: {$ref: "#/components/messages/CaughtUp"}
      Heartbeat: {$ref: "#/components/messages/Heartbeat"}
      Notified: {$ref: "#/components/messages/Notified"}
      NotificationsRead: {$ref: "#/components/messages/NotificationsRead"}
      DataErased: {$ref: "#/components/messages/DataErased"}

  mediaLog:
    address: /api/streams/media
    description: The media log. An event's key is USER/PICTURE.
    bindings: {$ref: "#/components/channelBindings/stream"}
    messages:
      Hello: {$ref: "#/components/messages/Hello"}
      Batch: {$ref: "#/components/messages/Batch"}
      CaughtUp: {$ref: "#/components/messages/CaughtUp"}
      Heartbeat: {$ref: "#/components/messages/Heartbeat"}
      PictureUploaded: {$ref: "#/components/messages/PictureUploaded"}
      PictureAttached: {$ref: "#/components/messages/PictureAttached"}
      PictureDetached: {$ref: "#/components/messages/PictureDetached"}
      PictureExpired: {$ref: "#/components/messages/PictureExpired"}
      PictureDestroyed: {$ref: "#/components/messages/PictureDestroyed"}
      DataErased: {$ref: "#/components/messages/DataErased"}

operations:
  receiveChirpsLive:
    action: receive
    channel: {$ref: "#/channels/chirpsLive"}
    messages:
      - $ref: "#/channels/chirpsLive/messages/Authors"

  sendChirpsLive:
    action: send
    channel: {$ref: "#/channels/chirpsLive"}
    messages:
      - $ref: "#/channels/chirpsLive/messages/Chirp"

  receiveChirpsHistory:
    action: receive
    channel: {$ref: "#/channels/chirpsHistory"}
    messages:
      - $ref: "#/channels/chirpsHistory/messages/AuthorsSince"

  sendChirpsHistory:
    action: send
    channel: {$ref: "#/channels/chirpsHistory"}
    messages:
      - $ref: "#/channels/chirpsHistory/messages/Chirp"

  receiveLagomLive:
    action: receive
    channel: {$ref: "#/channels/lagomLive"}
    messages:
      - $ref: "#/channels/lagomLive/messages/Authors"

  sendLagomLive:
    action: send
    channel: {$ref: "#/channels/lagomLive"}
    messages:
      - $ref: "#/channels/lagomLive/messages/Chirp"

  receiveLagomHistory:
    action: receive
    channel: {$ref: "#/channels/lagomHistory"}
    messages:
      - $ref: "#/channels/lagomHistory/messages/AuthorsSince"

  sendLagomHistory:
    action: send
    channel: {$ref: "#/channels/lagomHistory"}
    messages:
      - $ref: "#/channels/lagomHistory/messages/Chirp"

  sendFeedLive:
    action: send
    channel: {$ref: "#/channels/feedLive"}
    security: [{$ref: "#/components/securitySchemes/session"}, {$ref: "#/components/securitySchemes/cookie"}]
    messages:
      - $ref: "#/channels/feedLive/messages/Chirp"

  sendFeedHistory:
    action: send
    channel: {$ref: "#/channels/feedHistory"}
    security: [{$ref: "#/components/securitySchemes/session"}, {$ref: "#/components/securitySchemes/cookie"}]
    messages:
      - $ref: "#/channels/feedHistory/messages/Chirp"

  receiveUpdates:
    action: receive
    channel: {$ref: "#/channels/updates"}
    security: [{$ref: "#/components/securitySchemes/session"}, {$ref: "#/components/securitySchemes/cookie"}]
    messages:
      - $ref: "#/channels/updates/messages/Wish"

  sendUpdates:
    action: send
    channel: {$ref: "#/channels/updates"}
    security: [{$ref: "#/components/securitySchemes/session"}, {$ref: "#/components/securitySchemes/cookie"}]
    messages:
      - $ref: "#/channels/updates/messages/Feed"
      - $ref: "#/channels/updates/messages/NewChirp"
      - $ref: "#/channels/updates/messages/Deleted"
      - $ref: "#/channels/updates/messages/Likes"
      - $ref: "#/channels/updates/messages/Counts"
      - $ref: "#/channels/updates/messages/Repost"
      - $ref: "#/channels/updates/messages/Reply"
      - $ref: "#/channels/updates/messages/Name"
      - $ref: "#/channels/updates/messages/Notifications"
      - $ref: "#/channels/updates/messages/StillThere"

  receivePresence:
    action: receive
    channel: {$ref: "#/channels/presence"}
    security: [{$ref: "#/components/securitySchemes/session"}, {$ref: "#/components/securitySchemes/cookie"}]
    messages:
      - $ref: "#/channels/presence/messages/Watch"

  sendPresence:
    action: send
    channel: {$ref: "#/channels/presence"}
    security: [{$ref: "#/components/securitySchemes/session"}, {$ref: "#/components/securitySchemes/cookie"}]
    messages:
      - $ref: "#/channels/presence/messages/Presence"

  sendBeats:
    action: send
    channel: {$ref: "#/channels/beats"}
    security: [{$ref: "#/components/securitySchemes/member"}]
    messages:
      - $ref: "#/channels/beats/messages/Beats"

  sendFriendLog:
    action: send
    channel: {$ref: "#/channels/friendLog"}
    security: [{$ref: "#/components/securitySchemes/streams"}, {$ref: "#/components/securitySchemes/streamsInQuery"}]
    messages:
      - $ref: "#/channels/friendLog/messages/Hello"
      - $ref: "#/channels/friendLog/messages/Batch"
      - $ref: "#/channels/friendLog/messages/CaughtUp"
      - $ref: "#/channels/friendLog/messages/Heartbeat"
      - $ref: "#/channels/friendLog/messages/UserCreated"
      - $ref: "#/channels/friendLog/messages/TokensEnded"
      - $ref: "#/channels/friendLog/messages/ProfileChanged"
      - $ref: "#/channels/friendLog/messages/AvatarChanged"
      - $ref: "#/channels/friendLog/messages/FriendAdded"
      - $ref: "#/channels/friendLog/messages/FriendRemoved"
      - $ref: "#/channels/friendLog/messages/AccountStateChanged"
      - $ref: "#/channels/friendLog/messages/ErasureRequested"
      - $ref: "#/channels/friendLog/messages/DataErased"
      - $ref: "#/channels/friendLog/messages/ErasureConfirmed"
      - $ref: "#/channels/friendLog/messages/UserErased"
      - $ref: "#/channels/friendLog/messages/UserBlocked"
      - $ref: "#/channels/friendLog/messages/UserUnblocked"
      - $ref: "#/channels/friendLog/messages/UserMuted"
      - $ref: "#/channels/friendLog/messages/UserUnmuted"

  sendChirpLog:
    action: send
    channel: {$ref: "#/channels/chirpLog"}
    security: [{$ref: "#/components/securitySchemes/streams"}, {$ref: "#/components/securitySchemes/streamsInQuery"}]
    messages:
      - $ref: "#/channels/chirpLog/messages/Hello"
      - $ref: "#/channels/chirpLog/messages/Batch"
      - $ref: "#/channels/chirpLog/messages/CaughtUp"
      - $ref: "#/channels/chirpLog/messages/Heartbeat"
      - $ref: "#/channels/chirpLog/messages/ChirpPosted"
      - $ref: "#/channels/chirpLog/messages/ChirpDeleted"
      - $ref: "#/channels/chirpLog/messages/ChirpErased"
      - $ref: "#/channels/chirpLog/messages/DataErased"
      - $ref: "#/channels/chirpLog/messages/ChirpReposted"
      - $ref: "#/channels/chirpLog/messages/ChirpUnreposted"
      - $ref: "#/channels/chirpLog/messages/ChirpScheduled"
      - $ref: "#/channels/chirpLog/messages/ChirpUnscheduled"

  sendLikeLog:
    action: send
    channel: {$ref: "#/channels/likeLog"}
    security: [{$ref: "#/components/securitySchemes/streams"}, {$ref: "#/components/securitySchemes/streamsInQuery"}]
    messages:
      - $ref: "#/channels/likeLog/messages/Hello"
      - $ref: "#/channels/likeLog/messages/Batch"
      - $ref: "#/channels/likeLog/messages/CaughtUp"
      - $ref: "#/channels/likeLog/messages/Heartbeat"
      - $ref: "#/channels/likeLog/messages/ChirpLiked"
      - $ref: "#/channels/likeLog/messages/ChirpUnliked"
      - $ref: "#/channels/likeLog/messages/DataErased"

  sendActivityLog:
    action: send
    channel: {$ref: "#/channels/activityLog"}
    security: [{$ref: "#/components/securitySchemes/streams"}, {$ref: "#/components/securitySchemes/streamsInQuery"}]
    messages:
      - $ref: "#/channels/activityLog/messages/Hello"
      - $ref: "#/channels/activityLog/messages/Batch"
      - $ref: "#/channels/activityLog/messages/CaughtUp"
      - $ref: "#/channels/activityLog/messages/Heartbeat"
      - $ref: "#/channels/activityLog/messages/Notified"
      - $ref: "#/channels/activityLog/messages/NotificationsRead"
      - $ref: "#/channels/activityLog/messages/DataErased"

  sendMediaLog:
    action: send
    channel: {$ref: "#/channels/mediaLog"}
    security: [{$ref: "#/components/securitySchemes/streams"}, {$ref: "#/components/securitySchemes/streamsInQuery"}]
    messages:
      - $ref: "#/channels/mediaLog/messages/Hello"
      - $ref: "#/channels/mediaLog/messages/Batch"
      - $ref: "#/channels/mediaLog/messages/CaughtUp"
      - $ref: "#/channels/mediaLog/messages/Heartbeat"
      - $ref: "#/channels/mediaLog/messages/PictureUploaded"
      - $ref: "#/channels/mediaLog/messages/PictureAttached"
      - $ref: "#/channels/mediaLog/messages/PictureDetached"
      - $ref: "#/channels/mediaLog/messages/PictureExpired"
      - $ref: "#/channels/mediaLog/messages/PictureDestroyed"
      - $ref: "#/channels/mediaLog/messages/DataErased"

components:
  securitySchemes:
    session: {type: http, scheme: bearer, description: The token from signing in.}
    cookie: {type: httpApiKey, in: cookie, name: chirper_session, description: The same token as a cookie.}
    streams: {type: http, scheme: bearer, description: From "chirper token --scope streams".}
    streamsInQuery: {type: httpApiKey, in: query, name: token, description: The same token in the URL.}
    member: {type: http, scheme: bearer, description: Made from the deployment's secret.}

  parameters:
    id: {description: The user who is signed in.}

  channelBindings:
    stream:
      ws:
        method: GET
        query:
          description: >-
            A reader that has seen events which the log no longer has is refused before the upgrade with 409:
            epoch_mismatch for another epoch, offset_ahead for an offset past the head, and history_diverged
            if the log has another event at an offset than last names.
          type: object
          properties:
            after: {type: string, description: "Resume after these offsets, or with head, send only new events.", examples: ["0:41,3:7", head]}
            last: {type: string, description: "The ids of the events that after names, as PARTITION:ID. A partition without one is not checked.", examples: ["0:ID,3:ID"]}
            partitions: {type: string, description: Only these., examples: ["0,3"]}
            epoch: {type: string, description: The epoch that the offsets came from.}
            batches: {type: boolean, default: false, description: Send events many to a frame.}

  messages:
    Authors:
      summary: The first frame.
      payload:
        type: object
        required: [userIds]
        properties:
          userIds: {type: array, maxItems: 5000, items: {$ref: "#/components/schemas/TypedId"}}
    AuthorsSince:
      summary: The first frame.
      payload:
        type: object
        required: [userIds, fromTime]
        properties:
          userIds: {type: array, maxItems: 5000, items: {$ref: "#/components/schemas/TypedId"}}
          fromTime: {description: RFC 3339 or seconds since 1970., oneOf: [{type: string, format: date-time}, {type: number}]}
    Chirp:
      summary: One chirp.
      payload: {$ref: "#/components/schemas/Chirp"}
    Wish:
      summary: What the page holds. Send it first, and again at any time.
      payload:
        type: object
        properties:
          oldest: {type: string, format: date-time, description: Of its oldest chirp.}
          watch: {type: array, maxItems: 5000, items: {$ref: "#/components/schemas/TypedId"}, description: Authors besides its friends.}
          include: {type: string, enum: [reposts], description: "Puts reposts into the feed, and asks for the frames counts and repost."}
          thread: {$ref: "#/components/schemas/TypedChirpRef", description: Asks for this chirp's direct replies as they come and go.}
    Feed:
      summary: The feed as it is now, after each client frame, each gap, and each change of follows, blocks, mutes or a watched account's state.
      description: >-
        A gap means that frames were not sent, because a rebuild ended or the client was 4,096 frames behind.
        So treat this frame like a reconnect, and read again whatever else is shown.
      payload:
        type: object
        required: [kind, friends, chirps, next]
        properties:
          kind: {type: string, const: feed}
          friends: {type: array, items: {$ref: "#/components/schemas/UserId"}}
          chirps: {type: array, items: {$ref: "#/components/schemas/Chirp"}}
          next: {type: [string, "null"], description: The address of the rest.}
    NewChirp:
      summary: Someone posted.
      payload:
        type: object
        required: [kind, chirp]
        properties:
          kind: {type: string, const: chirp}
          chirp: {$ref: "#/components/schemas/Chirp"}
    Deleted:
      summary: Someone deleted a chirp.
      payload:
        type: object
        required: [kind, userId, uuid]
        properties:
          kind: {type: string, const: deleted}
          userId: {$ref: "#/components/schemas/UserId"}
          uuid: {$ref: "#/components/schemas/Uuid"}
    Likes:
      summary: Someone liked a chirp, or took a like back.
      description: >-
        When 100 or more sockets on one instance watch an author, these frames are coalesced. Each socket gets
        the latest count of each chirp. It also gets its own user's likes, possibly twice or after a newer count.
        Keep the count with the highest likesOffset.
      payload:
        type: object
        required: [kind, userId, uuid, likes, likesOffset, likerId, liked]
        properties:
          kind: {type: string, const: likes}
          userId: {$ref: "#/components/schemas/UserId"}
          uuid: {$ref: "#/components/schemas/Uuid"}
          likes: {type: integer, minimum: 0}
          likesOffset: {type: integer}
          likerId: {$ref: "#/components/schemas/UserId"}
          liked: {type: boolean}
    Counts:
      summary: A chirp's replies or reposts have changed.
      description: These frames are coalesced like those of likes. Keep the counts with the highest countsVersion.
      payload:
        type: object
        required: [kind, userId, uuid, replies, reposts, countsVersion, reposted]
        properties:
          kind: {type: string, const: counts}
          userId: {$ref: "#/components/schemas/UserId"}
          uuid: {$ref: "#/components/schemas/Uuid"}
          replies: {type: integer, minimum: 0}
          reposts: {type: integer, minimum: 0}
          countsVersion: {type: integer}
          reposted: {type: boolean, description: By this user.}
    Repost:
      summary: The user or a friend reposted a chirp, or took that back.
      payload:
        type: object
        required: [kind, userId, uuid, reposterId, reposted, chirp]
        properties:
          kind: {type: string, const: repost}
          userId: {$ref: "#/components/schemas/UserId"}
          uuid: {$ref: "#/components/schemas/Uuid"}
          reposterId: {$ref: "#/components/schemas/UserId"}
          reposted: {type: boolean}
          chirp:
            description: As the feed has it now, or null if the feed doesn't have it.
            oneOf: [{$ref: "#/components/schemas/Chirp"}, {type: "null"}]
    Reply:
      summary: Someone answered the chirp that the client named as its thread.
      payload:
        type: object
        required: [kind, chirp]
        properties:
          kind: {type: string, const: reply}
          chirp: {$ref: "#/components/schemas/Chirp"}
    Name:
      summary: Someone changed their profile.
      payload:
        type: object
        required: [kind, userId, name]
        properties:
          kind: {type: string, const: name}
          userId: {$ref: "#/components/schemas/UserId"}
          name: {type: string}
    Notifications:
      summary: The list of notifications has changed.
      payload:
        type: object
        required: [kind, after]
        properties:
          kind: {type: string, const: notifications}
          after: {type: string, description: Read the list with this as Chirper-After.}
    StillThere:
      summary: Every 15 seconds.
      payload:
        type: object
        required: [kind]
        properties:
          kind: {type: string, const: heartbeat}
    Watch:
      summary: Whom to hear of. It replaces the last list.
      payload:
        type: object
        required: [watch]
        properties:
          watch: {type: array, maxItems: 5000, items: {$ref: "#/components/schemas/TypedId"}}
    Presence:
      summary: For each watched user at once, and then on each change.
      payload: {$ref: "#/components/schemas/Presence"}
    Beats:
      summary: The latest signs of life that an instance knows of.
      payload:
        type: object
        required: [beats, complete]
        properties:
          complete: {type: boolean, description: Anyone of whom there has been no recent beat is offline.}
          beats:
            type: array
            items:
              type: object
              required: [userId, at]
              properties:
                userId: {$ref: "#/components/schemas/UserId"}
                at: {type: string, format: date-time}
    Hello:
      summary: A stream's first frame.
      payload:
        type: object
        required: [kind, log, epoch, heads]
        properties:
          kind: {type: string, const: hello}
          log: {type: string}
          epoch: {type: string}
          heads: {type: array, items: {type: integer}, description: The last offset of each partition.}
          last: {type: array, items: {type: string}, description: The id of each partition's last event. It is empty if there is none.}
    Batch:
      summary: Events in order, in place of a frame for each. Only a client that asks for batches gets these.
      payload:
        type: object
        required: [kind, events]
        properties:
          kind: {type: string, const: events}
          events: {type: array, minItems: 1, items: {$ref: "#/components/schemas/Event"}}
    CaughtUp:
      summary: Once, after all that was committed when the client connected.
      payload:
        type: object
        required: [kind]
        properties:
          kind: {type: string, const: caught-up}
    Heartbeat:
      summary: Every second.
      payload:
        type: object
        required: [kind, heads]
        properties:
          kind: {type: string, const: heartbeat}
          heads: {type: array, items: {type: integer}, description: The last offset of each partition.}
    UserCreated:
      summary: Someone signed up.
      payload:
        allOf:
          - $ref: "#/components/schemas/Event"
          - required: [kind]
            properties:
              type: {const: UserCreated}
              data:
                type: object
                required: [userId, name]
                properties:
                  userId: {$ref: "#/components/schemas/UserId"}
                  name: {type: string}
                  account: {type: integer, description: "Tells this account from one that had its id before a restore. Events of the first release have none."}
    TokensEnded:
      summary: A revocation of the user's tokens whose serials are from first to last.
      payload:
        allOf:
          - $ref: "#/components/schemas/Event"
          - required: [kind]
            properties:
              type: {const: TokensEnded}
              data:
                type: object
                required: [userId, first, last, reason, until]
                properties:
                  userId: {$ref: "#/components/schemas/UserId"}
                  first: {type: integer}
                  last: {type: integer}
                  reason: {type: string, enum: [signed_out, password_changed, suspended, deleted], description: All but signed_out end friend tokens too.}
                  until: {type: string, format: date-time, description: When they have all expired.}
    ProfileChanged:
      summary: The whole profile after a change.
      payload:
        allOf:
          - $ref: "#/components/schemas/Event"
          - required: [kind]
            properties:
              type: {const: ProfileChanged}
              data:
                type: object
                required: [userId, name, bio]
                properties:
                  userId: {$ref: "#/components/schemas/UserId"}
                  name: {type: string}
                  bio: {type: string}
    AvatarChanged:
      summary: A user's profile shows another picture, or none.
      payload:
        allOf:
          - $ref: "#/components/schemas/Event"
          - required: [kind]
            properties:
              type: {const: AvatarChanged}
              data:
                type: object
                required: [userId]
                properties:
                  userId: {$ref: "#/components/schemas/UserId"}
                  pictureId: {$ref: "#/components/schemas/Uuid", description: Left out if it has none now.}
                  replaced: {$ref: "#/components/schemas/Uuid", description: The one that it had before.}
    FriendAdded:
      summary: A user follows a friend whom they did not.
      payload:
        allOf:
          - $ref: "#/components/schemas/Event"
          - required: [kind]
            properties:
              type: {const: FriendAdded}
              data:
                type: object
                required: [userId, friendId]
                properties:
                  userId: {$ref: "#/components/schemas/UserId"}
                  friendId: {$ref: "#/components/schemas/UserId"}
    UserBlocked:
      summary: A user blocked another. The follows between them end in events of their own.
      payload:
        allOf:
          - $ref: "#/components/schemas/Event"
          - required: [kind]
            properties:
              type: {const: UserBlocked}
              data:
                type: object
                required: [userId, otherId]
                properties:
                  userId: {$ref: "#/components/schemas/UserId"}
                  otherId: {$ref: "#/components/schemas/UserId"}
    UserUnblocked:
      summary: A user took back a block.
      payload:
        allOf:
          - $ref: "#/components/schemas/Event"
          - required: [kind]
            properties:
              type: {const: UserUnblocked}
              data:
                type: object
                required: [userId, otherId]
                properties:
                  userId: {$ref: "#/components/schemas/UserId"}
                  otherId: {$ref: "#/components/schemas/UserId"}
    UserMuted:
      summary: A user muted another, who must not learn of it.
      payload:
        allOf:
          - $ref: "#/components/schemas/Event"
          - required: [kind]
            properties:
              type: {const: UserMuted}
              data:
                type: object
                required: [userId, otherId]
                properties:
                  userId: {$ref: "#/components/schemas/UserId"}
                  otherId: {$ref: "#/components/schemas/UserId"}
    UserUnmuted:
      summary: A user took back a mute.
      payload:
        allOf:
          - $ref: "#/components/schemas/Event"
          - required: [kind]
            properties:
              type: {const: UserUnmuted}
              data:
                type: object
                required: [userId, otherId]
                properties:
                  userId: {$ref: "#/components/schemas/UserId"}
                  otherId: {$ref: "#/components/schemas/UserId"}
    FriendRemoved:
      summary: A user stopped following a friend.
      payload:
        allOf:
          - $ref: "#/components/schemas/Event"
          - required: [kind]
            properties:
              type: {const: FriendRemoved}
              data:
                type: object
                required: [userId, friendId]
                properties:
                  userId: {$ref: "#/components/schemas/UserId"}
                  friendId: {$ref: "#/components/schemas/UserId"}
    AccountStateChanged:
      summary: An account's new state. Others see it only while it is active.
      payload:
        allOf:
          - $ref: "#/components/schemas/Event"
          - required: [kind]
            properties:
              type: {const: AccountStateChanged}
              data:
                type: object
                required: [userId, state]
                properties:
                  userId: {$ref: "#/components/schemas/UserId"}
                  state: {type: string, enum: [active, suspended, deactivated, erasing, erased]}
                  eraseAt: {type: string, format: date-time, description: "When the grace period ends, if one is running."}
    ErasureRequested:
      summary: The saga asks every participant to do one step of erasing an account.
      payload:
        allOf:
          - $ref: "#/components/schemas/Event"
          - required: [kind]
            properties:
              type: {const: ErasureRequested}
              data:
                type: object
                required: [userId, step, requestedAt]
                properties:
                  userId: {$ref: "#/components/schemas/UserId"}
                  step: {type: string, enum: [originals, copies]}
                  requestedAt: {type: string, format: date-time, description: It tells one user's requests apart. The latest replaces the others.}
                  logs: {type: array, items: {type: string}, description: "In the step copies, the logs whose originals are gone."}
    DataErased:
      summary: This log's service has done a step of erasing an account. The event's key is the user's id.
      payload:
        allOf:
          - $ref: "#/components/schemas/Event"
          - required: [kind]
            properties:
              type: {const: DataErased}
              data:
                type: object
                required: [userId, step, requestedAt]
                properties:
                  userId: {$ref: "#/components/schemas/UserId"}
                  step: {type: string, enum: [originals, copies]}
                  requestedAt: {type: string, format: date-time, description: That of the request.}
    ErasureConfirmed:
      summary: The saga has heard a participant's answer to its latest request.
      payload:
        allOf:
          - $ref: "#/components/schemas/Event"
          - required: [kind]
            properties:
              type: {const: ErasureConfirmed}
              data:
                type: object
                required: [userId, participant]
                properties:
                  userId: {$ref: "#/components/schemas/UserId"}
                  participant: {type: string}
    UserErased:
      summary: A user's personal fields are gone for good.
      payload:
        allOf:
          - $ref: "#/components/schemas/Event"
          - required: [kind]
            properties:
              type: {const: UserErased}
              data:
                type: object
                required: [userId]
                properties:
                  userId: {$ref: "#/components/schemas/UserId"}
    ChirpErased:
      summary: A deleted or cancelled chirp's text is gone for good.
      payload:
        allOf:
          - $ref: "#/components/schemas/Event"
          - required: [kind]
            properties:
              type: {const: ChirpErased}
              data:
                type: object
                required: [userId, uuid]
                properties:
                  userId: {$ref: "#/components/schemas/UserId"}
                  uuid: {$ref: "#/components/schemas/Uuid"}
    ChirpPosted:
      summary: Someone posted.
      payload:
        allOf:
          - $ref: "#/components/schemas/Event"
          - required: [kind]
            properties:
              type: {const: ChirpPosted}
              data:
                type: object
                required: [userId, uuid, message, timestamp]
                properties:
                  userId: {$ref: "#/components/schemas/UserId"}
                  uuid: {$ref: "#/components/schemas/Uuid"}
                  message: {type: string}
                  timestamp: {type: string, format: date-time}
                  media: {type: array, minItems: 1, maxItems: 4, items: {$ref: "#/components/schemas/Picture"}}
                  replyTo: {$ref: "#/components/schemas/ChirpRef", description: "Of a reply, the chirp that it answers."}
                  root: {$ref: "#/components/schemas/ChirpRef", description: "Of a reply, the first chirp of its thread."}
    ChirpDeleted:
      summary: A chirp was deleted, for good.
      payload:
        allOf:
          - $ref: "#/components/schemas/Event"
          - required: [kind]
            properties:
              type: {const: ChirpDeleted}
              data:
                type: object
                required: [userId, uuid, timestamp]
                properties:
                  userId: {$ref: "#/components/schemas/UserId"}
                  uuid: {$ref: "#/components/schemas/Uuid"}
                  timestamp: {type: string, format: date-time, description: The chirp's own.}
                  pictureIds: {type: array, items: {$ref: "#/components/schemas/Uuid"}, description: Of the pictures that it had.}
                  eraseAt: {type: string, format: date-time, description: "When ChirpErased follows, if a grace period comes first."}
                  replyTo: {$ref: "#/components/schemas/ChirpRef", description: "Of a reply, the chirp that it answers."}
                  root: {$ref: "#/components/schemas/ChirpRef", description: "Of a reply, the first chirp of its thread."}
    ChirpReposted:
      summary: Someone reposted a chirp who had not.
      payload:
        allOf:
          - $ref: "#/components/schemas/Event"
          - required: [kind]
            properties:
              type: {const: ChirpReposted}
              data:
                type: object
                required: [userId, uuid, reposterId, repostedAt]
                properties:
                  userId: {$ref: "#/components/schemas/UserId", description: The author.}
                  uuid: {$ref: "#/components/schemas/Uuid"}
                  reposterId: {$ref: "#/components/schemas/UserId"}
                  repostedAt: {type: string, format: date-time, description: The repost's own.}
    ChirpUnreposted:
      summary: Someone took a repost back.
      payload:
        allOf:
          - $ref: "#/components/schemas/Event"
          - required: [kind]
            properties:
              type: {const: ChirpUnreposted}
              data:
                type: object
                required: [userId, uuid, reposterId, repostedAt]
                properties:
                  userId: {$ref: "#/components/schemas/UserId", description: The author.}
                  uuid: {$ref: "#/components/schemas/Uuid"}
                  reposterId: {$ref: "#/components/schemas/UserId"}
                  repostedAt: {type: string, format: date-time, description: The repost's own.}
    ChirpScheduled:
      summary: A chirp is to be posted at a time, or its time or text has changed. The text is on no stream until then.
      payload:
        allOf:
          - $ref: "#/components/schemas/Event"
          - required: [kind]
            properties:
              type: {const: ChirpScheduled}
              data:
                type: object
                required: [userId, uuid, at]
                properties:
                  userId: {$ref: "#/components/schemas/UserId"}
                  uuid: {$ref: "#/components/schemas/Uuid"}
                  at: {type: string, format: date-time}
    ChirpUnscheduled:
      summary: A chirp waits no more. It was cancelled, or else ChirpPosted follows at once.
      payload:
        allOf:
          - $ref: "#/components/schemas/Event"
          - required: [kind]
            properties:
              type: {const: ChirpUnscheduled}
              data:
                type: object
                required: [userId, uuid]
                properties:
                  userId: {$ref: "#/components/schemas/UserId"}
                  uuid: {$ref: "#/components/schemas/Uuid"}
                  eraseAt: {type: string, format: date-time, description: When ChirpErased follows for one that was cancelled.}
    ChirpLiked:
      summary: Someone likes a chirp who did not.
      payload:
        allOf:
          - $ref: "#/components/schemas/Event"
          - required: [kind]
            properties:
              type: {const: ChirpLiked}
              data:
                type: object
                required: [userId, uuid, likerId, likes]
                properties:
                  userId: {$ref: "#/components/schemas/UserId", description: The author.}
                  uuid: {$ref: "#/components/schemas/Uuid"}
                  likerId: {$ref: "#/components/schemas/UserId"}
                  likes: {type: integer, minimum: 0, description: The new total.}
    ChirpUnliked:
      summary: Someone took a like back.
      payload:
        allOf:
          - $ref: "#/components/schemas/Event"
          - required: [kind]
            properties:
              type: {const: ChirpUnliked}
              data:
                type: object
                required: [userId, uuid, likerId, likes]
                properties:
                  userId: {$ref: "#/components/schemas/UserId", description: The author.}
                  uuid: {$ref: "#/components/schemas/Uuid"}
                  likerId: {$ref: "#/components/schemas/UserId"}
                  likes: {type: integer, minimum: 0, description: The new total.}
    PictureUploaded:
      summary: A picture is stored, and is served.
      payload:
        allOf:
          - $ref: "#/components/schemas/Event"
          - required: [kind]
            properties:
              type: {const: PictureUploaded}
              data:
                type: object
                required: [userId, pictureId, width, height, bytes, blobSuffix]
                properties:
                  userId: {$ref: "#/components/schemas/UserId"}
                  pictureId: {$ref: "#/components/schemas/Uuid"}
                  width: {type: integer}
                  height: {type: integer}
                  bytes: {type: integer, description: What it counts for in its user's quota.}
                  blobSuffix: {type: string, description: Ends the names of its blobs in the store.}
    PictureAttached:
      summary: A chirp or a profile shows a picture.
      payload:
        allOf:
          - $ref: "#/components/schemas/Event"
          - required: [kind]
            properties:
              type: {const: PictureAttached}
              data:
                type: object
                required: [userId, pictureId, to]
                properties:
                  userId: {$ref: "#/components/schemas/UserId"}
                  pictureId: {$ref: "#/components/schemas/Uuid"}
                  to: {type: string, description: "A chirp's uuid, or avatar."}
    PictureDetached:
      summary: One no longer does. When none does, the picture is not served.
      payload:
        allOf:
          - $ref: "#/components/schemas/Event"
          - required: [kind]
            properties:
              type: {const: PictureDetached}
              data:
                type: object
                required: [userId, pictureId, from, at]
                properties:
                  userId: {$ref: "#/components/schemas/UserId"}
                  pictureId: {$ref: "#/components/schemas/Uuid"}
                  from: {type: string}
                  at: {type: string, format: date-time}
    PictureExpired:
      summary: A picture's ticket ran out unused.
      payload:
        allOf:
          - $ref: "#/components/schemas/Event"
          - required: [kind]
            properties:
              type: {const: PictureExpired}
              data:
                type: object
                required: [userId, pictureId, at]
                properties:
                  userId: {$ref: "#/components/schemas/UserId"}
                  pictureId: {$ref: "#/components/schemas/Uuid"}
                  at: {type: string, format: date-time}
    PictureDestroyed:
      summary: A picture's key is gone for good.
      payload:
        allOf:
          - $ref: "#/components/schemas/Event"
          - required: [kind]
            properties:
              type: {const: PictureDestroyed}
              data:
                type: object
                required: [userId, pictureId, bytes]
                properties:
                  userId: {$ref: "#/components/schemas/UserId"}
                  pictureId: {$ref: "#/components/schemas/Uuid"}
                  bytes: {type: integer, description: What its user's quota gets back.}
    Notified:
      summary: A user was told of someone else's act.
      payload:
        allOf:
          - $ref: "#/components/schemas/Event"
          - required: [kind]
            properties:
              type: {const: Notified}
              data:
                type: object
                required: [userId, id, kind, actorId]
                properties:
                  userId: {$ref: "#/components/schemas/UserId"}
                  id: {type: integer}
                  kind: {type: string, enum: [like, follow, mention, reply, repost]}
                  actorId: {$ref: "#/components/schemas/UserId"}
                  chirp: {type: string, description: The author/uuid of any kind but a follow.}
    NotificationsRead:
      summary: A user has read all notifications up to and including an id.
      payload:
        allOf:
          - $ref: "#/components/schemas/Event"
          - required: [kind]
            properties:
              type: {const: NotificationsRead}
              data:
                type: object
                required: [userId, upTo]
                properties:
                  userId: {$ref: "#/components/schemas/UserId"}
                  upTo: {type: integer, minimum: 0}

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
