# docker build -t firsthop .    docs/install.md says how to run it.
FROM --platform=$BUILDPLATFORM golang:1.27 AS build
WORKDIR /source
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETARCH
RUN CGO_ENABLED=0 GOARCH=$TARGETARCH go build -trimpath -ldflags '-s -w' -o /image/root/usr/bin/firsthop ./cmd/firsthop \
 && install -D -m 644 -t /image/root/etc/ssl/certs /etc/ssl/certs/ca-certificates.crt \
 && install -D -m 644 -t /image/root/usr/share/doc/firsthop LICENSE THIRD_PARTY_NOTICES \
 && mkdir -p /image/own/data /image/own/tmp

FROM scratch
COPY --from=build /image/root/ /
COPY --from=build --chown=65532:65532 /image/own/ /
USER 65532:65532
ENV HOME=/data
WORKDIR /data
VOLUME /data
EXPOSE 8080
ENTRYPOINT ["/usr/bin/firsthop"]
CMD ["serve", "--listen", ":8080"]
