#!/usr/bin/env bash
# Packs the extension. With --check, also lints and tests it.
# Usage: tools/editors/vscode/package.sh [--check] OUTPUT.vsix
set -euo pipefail

checks=false
if [[ ${1-} == --check ]]; then checks=true && shift; fi
output=$(realpath "${1:?usage: $0 [--check] OUTPUT.vsix}")
here=$(realpath "$(dirname "${BASH_SOURCE[0]}")")
# shellcheck source=tools/environment.sh
source "$here/../../environment.sh"
export UMBER_SOURCE_DIR=$PWD

has_node || PATH=$UMBER_NODE/bin:$PATH
if ! has_node; then
    echo "[  SKIPPED ] this needs npm and Node.js 20 or later; with micromamba on PATH, tools/setup.sh node installs them" >&2
    exit 77
fi

# The work is done in the cache, so that every clone shares one download and none holds `node_modules`.
work=$UMBER_CACHE/vscode
mkdir -p "$work"
cd "$work"
exec 9>.lock
flock 9
find . -mindepth 1 -maxdepth 1 ! -name node_modules ! -name .lock -exec rm -r {} +
tar -C "$here" --exclude=./node_modules --exclude=./out -cf - . | tar -xf -
cp "$UMBER_SOURCE_DIR/LICENSE" .
if ! cmp -s package-lock.json node_modules/.installed; then
    npm ci --omit=optional --no-audit --no-fund --loglevel=error
    cp package-lock.json node_modules/.installed
fi

npm run --silent package
if $checks; then
    npm run --silent lint
    npm test --silent
fi
cp umber.vsix "$output"
