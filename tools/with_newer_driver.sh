#!/usr/bin/env bash
# Runs a command on the current lavapipe and validation layer that tools/setup.sh installs where micromamba exists.
# Usage: tools/with_newer_driver.sh COMMAND [ARGUMENTS...]
set -euo pipefail
here=$PWD
# shellcheck source=tools/environment.sh
source "$(dirname "${BASH_SOURCE[0]}")/environment.sh"
cd "$here"

drivers=("$UMBER_NEWER_TOOLS"/share/vulkan/icd.d/lvp_icd.*.json)
if [[ ! -f ${drivers[0]} ]]; then
    echo "[  SKIPPED ] the newer driver is not in $UMBER_NEWER_TOOLS; with micromamba on PATH, tools/test.sh installs it"
    exit 77
fi

# The layer's manifest names its library without a folder, which would find Debian's.
layers=$(mktemp -d)
trap 'rm -rf "$layers"' EXIT
sed "s|\"libVkLayer|\"$UMBER_NEWER_TOOLS/lib/libVkLayer|" \
    "$UMBER_NEWER_TOOLS/share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json" >"$layers/validation.json"
# Implicit layers from Debian's Mesa would bring in a libstdc++ that is too old for these.
UMBER_ON_NEWER_DRIVER=1 NODEVICE_SELECT=1 VK_ICD_FILENAMES=${drivers[0]} VK_LAYER_PATH=$layers "$@"
