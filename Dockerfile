FROM golang:1.26-alpine AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags="-s -w" -o /chirper ./cmd/chirper

# Alpine and not scratch, for the wget of the health checks and the certificates of tls=true.
FROM alpine:3.22
# A new volume takes its owner from the folder that it is mounted on.
RUN adduser -D -H -u 10001 chirper && mkdir /data /index /pictures && chown chirper:chirper /data /index /pictures
COPY --from=build /chirper /usr/local/bin/chirper
USER 10001
ENV CHIRPER_DATA=/data
EXPOSE 9000
ENTRYPOINT ["chirper"]
CMD ["dev", "--addr", ":9000", "--no-seed"]
