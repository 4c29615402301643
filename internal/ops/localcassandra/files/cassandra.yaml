# Chirper writes this file again at every start.
cluster_name: chirper
partitioner: org.apache.cassandra.dht.Murmur3Partitioner
endpoint_snitch: SimpleSnitch
seed_provider:
  - class_name: org.apache.cassandra.locator.SimpleSeedProvider
    parameters:
      - seeds: "{{range $i, $host := .Hosts}}{{if $i}},{{end}}{{$host}}:{{$.Storage}}{{end}}"
listen_address: {{.Host}}
rpc_address: {{.Host}}
storage_port: {{.Storage}}
native_transport_port: {{.Client}}
num_tokens: 1
initial_token: "{{.Token}}"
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
