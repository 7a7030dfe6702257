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
    echo "== $1"
    git ls-files -z --cached --others --exclude-standard -- "${patterns[@]}" | xargs -0 "$@"
}

tools/setup.sh lint
check '*.c' '*.cpp' '*.h' '*.hpp' -- clang-format --dry-run --Werror
check '*.sh' .ci/run -- shellcheck --external-sources
check '*.py' -- flake8 --max-line-length 120
check '*.py' -- mypy --explicit-package-bases --cache-dir "$UMBER_CACHE/mypy"
check '*.c' '*.cpp' -- tools/tidy.py --build build --cache "$UMBER_CACHE/clang-tidy"
