# A test host with no Python.
FROM debian:bookworm-slim
RUN apt-get update \
  && apt-get install --yes --no-install-recommends busybox fish iproute2 opendoas openssh-server sudo tcsh zsh \
  && rm -rf /var/lib/apt/lists/*
COPY serve /usr/local/sbin/serve
CMD ["sh", "/usr/local/sbin/serve", "/keys"]
