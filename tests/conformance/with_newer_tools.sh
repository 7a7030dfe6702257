#!/usr/bin/env bash
# Runs the conformance cases against the current tools that tools/setup.sh installs where micromamba exists.
# Usage: with_newer_tools.sh validator|driver CONFORMANCE_PROGRAM [ARGUMENTS...]
set -euo pipefail
mode=$1
program=$(realpath "$2")
shift 2
# shellcheck source=tools/environment.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../tools/environment.sh"

if [[ ! -x $UMBER_NEWER_TOOLS/bin/spirv-val ]]; then
    echo "[  SKIPPED ] the newer $mode is not in $UMBER_NEWER_TOOLS; with micromamba on PATH, tools/test.sh installs it"
    exit 77
fi

[[ $mode != driver ]] || exec tools/with_newer_driver.sh "$program" --checks off --no-text "$@"

modules=$(mktemp -d)
trap 'rm -rf "$modules"' EXIT
passed=0
failed=0
"$program" --save-modules "$modules" --checks debug --gtest_brief=1 "$@" || failed=1
for module in "$modules"/*.spv; do
    name=$(basename "$module" .spv)
    flags=(--target-env "${name#*.}")
    [[ $name != *-scalar.* ]] || flags+=(--scalar-block-layout)
    if "$UMBER_NEWER_TOOLS/bin/spirv-val" "${flags[@]}" "$module"; then
        passed=$((passed + 1))
    else
        echo "invalid: $name"
        failed=$((failed + 1))
    fi
done
echo "modules: $passed passed, $failed failed"
((failed == 0))
