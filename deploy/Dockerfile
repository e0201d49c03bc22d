# An image of tsible. From the root of a checkout: docker build -f deploy/Dockerfile -t tsible .
FROM node:20-bookworm-slim AS build
WORKDIR /source
COPY . .
RUN npm ci && npm pack --pack-destination /tmp

FROM node:20-bookworm-slim
RUN apt-get update \
  && apt-get install --yes --no-install-recommends ca-certificates openssh-client \
  && rm -rf /var/lib/apt/lists/*
COPY --from=build /tmp/tsible-*.tgz /tmp/
RUN npm install --global /tmp/tsible-*.tgz && rm /tmp/tsible-*.tgz
USER node
WORKDIR /project
CMD ["tsible-playbook", "--help"]
