#!/usr/bin/env bash
# Installs what is missing, builds everything and runs the tests.
# Usage: tools/test.sh [--preset default|sanitize|threads] [--no-skips] [CTEST ARGUMENTS...]
set -euo pipefail
# shellcheck source=tools/environment.sh
source "$(dirname "${BASH_SOURCE[0]}")/environment.sh"

preset=default
allow_skips=true
ctest_arguments=()
while (($# > 0)); do
    case $1 in
        --preset) preset=${2:?--preset needs a name} && shift ;;
        --no-skips) allow_skips=false ;;
        *) ctest_arguments+=("$1") ;;
    esac
    shift
done
folder=build
[[ $preset == default ]] || folder=build-$preset

tools/setup.sh build test newer node
cmake --preset "$preset" -DUMBER_BUILD_TESTS=ON
cmake --build --preset "$preset"
ctest --preset "$preset" "${ctest_arguments[@]}"

# CTest counts a GoogleTest program as passed even if it skipped some of its tests.
if grep --before-context=2 --fixed-strings '[  SKIPPED ]' "$folder/Testing/Temporary/LastTest.log"; then
    if ! $allow_skips; then
        echo "error: the tests above were skipped" >&2
        exit 1
    fi
fi
