#!/usr/bin/env bash
# Installs what is missing, builds `umber`, then compiles, runs and draws the examples.
set -euo pipefail
# shellcheck source=tools/environment.sh
source "$(dirname "${BASH_SOURCE[0]}")/environment.sh"

tools/setup.sh build
# A first build leaves out the tests, whose packages may be missing. A later one keeps the folder as it is.
[[ -f build/build.ninja ]] || cmake --preset default -DUMBER_BUILD_TESTS=OFF
cmake --build --preset default --target umber

show_and_run() {
    echo "\$ $*"
    "$@"
}

show_and_run build/bin/umber build docs/examples/lit_mesh.umb -o build/lit_mesh.spv --validate
show_and_run build/bin/umber run docs/examples/nbody.umb --entry seed --groups 1 \
    --out bodies=build/bodies.bin:128 --print bodies
show_and_run build/bin/umber render docs/examples/julia.umb -o build/julia.png --size 640x640
echo "The picture is build/julia.png, and the compiler is build/bin/umber."
