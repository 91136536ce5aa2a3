#!/bin/sh
# Runs once, when Gradescope builds the image. Take out the languages that your course does not use.
set -eu
apt-get update -qq
DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    gcc g++ libc6-dev python3 default-jdk-headless rustc

judge=$(dirname "$0")/judge
chmod +x "$judge"
"$judge" --version || {
    echo "This judge does not run on this base image. Export with a static x86-64 build, or choose a newer image." >&2
    exit 1
}
