# From the top of the repository: docker build -f app/tabwarden-relay/Dockerfile -t tabwarden-relay .
FROM golang:1.27 AS build
WORKDIR /src
COPY go.mod go.sum ./
COPY assets assets
COPY broker broker
COPY app/tabwarden-relay app/tabwarden-relay
RUN CGO_ENABLED=0 go build -trimpath -ldflags="-s -w" -o /tabwarden-relay ./app/tabwarden-relay && mkdir /data

FROM gcr.io/distroless/static-debian12:nonroot
COPY --from=build /tabwarden-relay /usr/local/bin/tabwarden-relay
COPY --from=build --chown=nonroot:nonroot /data /data
ENV TABWARDEN_RELAY_DATA=/data
VOLUME /data
EXPOSE 443 8787
ENTRYPOINT ["tabwarden-relay"]
CMD ["serve"]
