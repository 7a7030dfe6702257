#!/usr/bin/env bash
# Builds the libFuzzer targets under the sanitizers, and runs each for a time. It goes on after a finding.
# Usage: tools/fuzz.sh [SECONDS [source|ir]...]
set -euo pipefail
# shellcheck source=tools/environment.sh
source "$(dirname "${BASH_SOURCE[0]}")/environment.sh"

seconds=${1:-600}
targets=("${@:2}")
((${#targets[@]} > 0)) || targets=(source ir)

tools/setup.sh build fuzz
# A first build leaves out the tests, whose packages may be missing.
[[ -f build/build.ninja ]] || cmake --preset default -DUMBER_BUILD_TESTS=OFF
cmake --build --preset default --target umber
cmake --preset fuzz
cmake --build --preset fuzz
tools/fuzz/prepare.py build/bin/umber build-fuzz/runs

status=0
for target in "${targets[@]}"; do
    tools/fuzz/run_target.sh "build-fuzz/bin/umber_fuzz_$target" "build-fuzz/runs/$target" "$seconds" || status=1
done
exit $status
