# Chirper on Cassandra, with two instances of each service: "docker compose up", then open
# http://localhost:9000, and the link in "docker compose logs console". docs/deploying.md has the rest.
name: chirper

x-part: &part
  build: .
  environment:
    CHIRPER_ADDR: ":9000"
    CHIRPER_GATEWAY: http://gateway:9000
    CHIRPER_STORE: cassandra://cassandra:9042/chirper
    CHIRPER_DATA: /data
  # The first part to start puts a random secret here, and the others read it. Uploads and a large "verify" write to /tmp.
  volumes: [secret:/data, /tmp]
  read_only: true
  restart: unless-stopped
  # A part drains within 15 seconds.
  stop_grace_period: 20s
  healthcheck: &healthcheck
    # With -Y off, wget ignores the http_proxy that Docker may set.
    test: [CMD, wget, -q, -Y, "off", -O, /dev/null, "http://127.0.0.1:9000/readyz"]
    interval: 5s
    timeout: 3s
    start_period: 1m

# Any order of starting works. This one keeps the logs quiet, and stops the database last.
x-service: &service
  <<: *part
  depends_on:
    cassandra: {condition: service_healthy}

services:
  gateway:
    <<: *part
    command: serve gateway --internal-addr :9100 --advertise gateway:9100 --expect media
    environment:
      CHIRPER_ADDR: ":9000"
      CHIRPER_DATA: /data
      # Behind a proxy, set these two in a file named .env.
      CHIRPER_PUBLIC_URL: ${CHIRPER_PUBLIC_URL:-}
      CHIRPER_TRUSTED_PROXY: ${CHIRPER_TRUSTED_PROXY:-}
    ports: ["127.0.0.1:9000:9000"]

  console:
    <<: *part
    # The same port inside and out, so that the link which it prints works.
    command: serve console --addr :9001
    ports: ["127.0.0.1:9001:9001"]
    healthcheck:
      <<: *healthcheck
      test: [CMD, wget, -q, -Y, "off", -O, /dev/null, "http://127.0.0.1:9001/readyz"]

  friend-1:
    <<: *service
    command: serve friend --instance 1 --advertise friend-1:9000
  friend-2:
    <<: *service
    command: serve friend --instance 2 --advertise friend-2:9000

  chirp-1:
    <<: *service
    command: serve chirp --instance 1 --advertise chirp-1:9000
  chirp-2:
    <<: *service
    command: serve chirp --instance 2 --advertise chirp-2:9000

  like-1:
    <<: *service
    command: serve like --instance 1 --advertise like-1:9000
  like-2:
    <<: *service
    command: serve like --instance 2 --advertise like-2:9000

  activity-1:
    <<: *service
    command: serve activity --instance 1 --advertise activity-1:9000
  activity-2:
    <<: *service
    command: serve activity --instance 2 --advertise activity-2:9000

  # The instances share a volume. On several machines, give them a bucket: --media s3://BUCKET/PREFIX?endpoint=URL
  media-1:
    <<: *service
    command: serve media --instance 1 --advertise media-1:9000 --media /pictures
    volumes: [secret:/data, pictures:/pictures, /tmp]
  media-2:
    <<: *service
    command: serve media --instance 2 --advertise media-2:9000 --media /pictures
    volumes: [secret:/data, pictures:/pictures, /tmp]

  # These two need no database. Each instance of search keeps its own index, which it can build again.
  presence-1:
    <<: *part
    command: serve presence --instance 1 --advertise presence-1:9000
  presence-2:
    <<: *part
    command: serve presence --instance 2 --advertise presence-2:9000

  search-1:
    <<: *part
    command: serve search --instance 1 --advertise search-1:9000 --data /index --secret-file /data/secret
    volumes: [secret:/data, search-1:/index, /tmp]
  search-2:
    <<: *part
    command: serve search --instance 2 --advertise search-2:9000 --data /index --secret-file /data/secret
    volumes: [secret:/data, search-2:/index, /tmp]

  cassandra:
    image: cassandra:5.0
    environment:
      MAX_HEAP_SIZE: 1G
      # Cassandra's default commit log, periodic, loses acknowledged writes in a crash.
      JVM_EXTRA_OPTS: >-
        -Dcassandra.config.allow_system_properties=true
        -Dcassandra.settings.commitlog_sync=batch
        -Dcassandra.settings.commitlog_sync_period=0ms
        -Dcassandra.settings.paxos_variant=v2
        -Dcassandra.settings.batch_size_warn_threshold=50KiB
        -Dcassandra.settings.unlogged_batch_across_partitions_warn_threshold=1000
    volumes: [cassandra:/var/lib/cassandra]
    restart: unless-stopped
    stop_grace_period: 1m
    healthcheck:
      test: [CMD, cqlsh, -e, SELECT release_version FROM system.local]
      interval: 5s
      timeout: 10s
      start_period: 3m

volumes:
  secret:
  cassandra:
  pictures:
  search-1:
  search-2:
