# Scrapes every process of a Chirper on this machine, by asking the gateway where they are:
#
#   chirper token --scope operator > deploy/operator.token
#   prometheus --config.file deploy/prometheus.yml
scrape_configs:
  - job_name: chirper
    scrape_interval: 5s
    http_sd_configs:
      - url: http://127.0.0.1:9000/api/operator/targets
        refresh_interval: 5s
        authorization: {credentials_file: operator.token}
