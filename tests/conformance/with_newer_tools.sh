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

if [[ $mode == driver ]]; then
    drivers=("$UMBER_NEWER_TOOLS"/share/vulkan/icd.d/lvp_icd.*.json)
    # The layer's manifest names its library without a folder, which would find Debian's.
    layers=$(mktemp -d)
    trap 'rm -rf "$layers"' EXIT
    sed "s|\"libVkLayer|\"$UMBER_NEWER_TOOLS/lib/libVkLayer|" \
        "$UMBER_NEWER_TOOLS/share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json" >"$layers/validation.json"
    # Implicit layers from Debian's Mesa would bring in a libstdc++ that is too old for these.
    NODEVICE_SELECT=1 VK_ICD_FILENAMES=${drivers[0]} VK_LAYER_PATH=$layers "$program" --checks off --no-text "$@"
    exit
fi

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
