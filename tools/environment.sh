# shellcheck shell=bash
# Sourced by the other scripts: enters the repository's root and says where the caches are.
cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

# Outside the checkout, so that every clone shares them.
export UMBER_CACHE="${UMBER_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/umber}"
export UMBER_NEWER_TOOLS="${UMBER_NEWER_TOOLS:-$UMBER_CACHE/newer}"
export UMBER_NODE="${UMBER_NODE:-$UMBER_CACHE/node}"

# Mesa complains on every start without one.
export XDG_RUNTIME_DIR="${XDG_RUNTIME_DIR:-${TMPDIR:-/tmp}}"

export CMAKE_BUILD_PARALLEL_LEVEL="${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
export CTEST_PARALLEL_LEVEL="${CTEST_PARALLEL_LEVEL:-$(nproc)}"

# Debian 12's own Node.js is 18, which is too old for the tool that packs VS Code extensions.
has_node() {
    command -v npm >/dev/null && node -e 'process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)'
}
