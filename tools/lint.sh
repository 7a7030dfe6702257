#!/usr/bin/env bash
# Checks formatting and runs the linters. clang-tidy needs the build that tools/test.sh makes.
set -euo pipefail
# shellcheck source=tools/environment.sh
source "$(dirname "${BASH_SOURCE[0]}")/environment.sh"

# Runs a command on the files that match the patterns before `--`.
check() {
    local patterns=()
    while [[ $1 != -- ]]; do patterns+=("$1") && shift; done
    shift
    echo "== $*"
    git ls-files -z --cached --others --exclude-standard -- "${patterns[@]}" | xargs -0 "$@"
}

tools/setup.sh lint
check '*.c' '*.cpp' '*.h' '*.hpp' -- clang-format --dry-run --Werror
check '*.sh' .ci/run -- shellcheck --external-sources
check '*.py' -- flake8 --max-line-length 120
check '*.py' -- mypy --explicit-package-bases --cache-dir "$UMBER_CACHE/mypy"
check '*/Cargo.toml' -- -n1 cargo fmt --check --manifest-path
UMBER=$PWD/build/bin/umber CARGO_TARGET_DIR=$PWD/build/cargo RUSTFLAGS=-Dwarnings \
    check '*/Cargo.toml' -- -n1 cargo clippy --quiet --offline --manifest-path
# The host programs include headers that exist only while their tests run.
check '*.c' '*.cpp' ':!tests/host/programs' -- tools/tidy.py --build build --cache "$UMBER_CACHE/clang-tidy"
