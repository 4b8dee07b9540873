#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the autograder's image.
set -euo pipefail
umask 022

apt-get update -qq
DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
  ca-certificates curl libstb-dev
id histeq-student &>/dev/null || useradd --system --user-group --no-create-home histeq-student

# Students' code needs the compiler and the workers, and must not see the rest.
cp -r /autograder/source/histeq /opt/
chmod -R u=rwX,go=rX /opt/histeq
chmod 700 /autograder /opt/histeq/solutions

# This installs the toolkit and builds the kit, and fails here if a solution does not pass.
bash /opt/histeq/histeq autograde /autograder --user histeq-student --rehearse
