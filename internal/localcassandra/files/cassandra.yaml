# Chirper writes this file again at every start.
cluster_name: chirper
partitioner: org.apache.cassandra.dht.Murmur3Partitioner
endpoint_snitch: SimpleSnitch
seed_provider:
  - class_name: org.apache.cassandra.locator.SimpleSeedProvider
    parameters:
      - seeds: "127.0.0.1:{{.StoragePort}}"
listen_address: 127.0.0.1
rpc_address: 127.0.0.1
storage_port: {{.StoragePort}}
native_transport_port: {{.ClientPort}}
num_tokens: 1
initial_token: "0"
auto_bootstrap: false
auto_snapshot: false
{{- if .Passwords}}
authenticator: PasswordAuthenticator
{{- end}}

# The default, periodic, loses acknowledged writes in a crash.
commitlog_sync: batch
paxos_variant: v2

# Chirper writes many rows to a batch on purpose. The size at which a batch fails stays the default,
# so that what works here works on any cluster.
batch_size_warn_threshold: 50KiB
unlogged_batch_across_partitions_warn_threshold: 1000
