#!/usr/bin/env bash
# Installs what is missing on Debian 12. Usage: tools/setup.sh GROUP...
#
#   build       what building and running `umber` needs
#   test        what the tests and the benchmark need as well
#   newer       a current validator, layers and lavapipe from conda-forge, where micromamba exists
#   node        Node.js for the VS Code extension, likewise, unless the PATH has one that is new enough
#   lint        the formatters and linters
#   fuzz        clang and libFuzzer
#   acceptance  what the acceptance cases need
set -euo pipefail
# shellcheck source=tools/environment.sh
source "$(dirname "${BASH_SOURCE[0]}")/environment.sh"

build_packages=(
    g++ cmake ninja-build ccache git
    libcli11-dev libfmt-dev libstb-dev libtinyobjloader-dev libtomlplusplus-dev libxxhash-dev nlohmann-json3-dev
    libcmark-gfm-dev libcmark-gfm-extensions-dev
    spirv-headers spirv-tools libspirv-cross-c-shared-dev libvulkan-dev mesa-vulkan-drivers
)
test_packages=(
    libgtest-dev libgmock-dev glslang-dev glslc vulkan-validationlayers clang python3 spirv-cross
    libegl-dev libgl-dev libgl1-mesa-dri make pkgconf dpkg-dev file valgrind
    zsh fish mandoc neovim
)
lint_packages=(clang clang-format clang-tidy shellcheck python3 flake8 mypy)
fuzz_packages=(clang libclang-rt-dev llvm python3 libegl-dev libgl-dev)
acceptance_packages=(python3 glslang-tools spirv-cross)
# Debian's plain `rustc` is too old for `let else`.
rust_packages=()
command -v rustc >/dev/null || rust_packages=(rustc-web)
command -v cargo >/dev/null || rust_packages+=(cargo-web)
cargo clippy --version &>/dev/null || lint_packages+=(rust-web-clippy)
cargo fmt --version &>/dev/null || rust_packages+=(rustfmt-web)
newer_packages=('spirv-tools>=2025' 'mesa-lavapipe>=25' vulkan-validation-layers)
node_packages=(nodejs=22)

install_debian_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "note: this is not Debian; see to it that you have the equivalents of: $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        dpkg-query --show --showformat '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
            missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "error: there is no sudo; as root, run: apt-get install ${missing[*]}" >&2
            exit 1
        fi
        as_root=(sudo)
    fi
    echo "Installing ${missing[*]}"
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}"
}

# Usage: install_conda_packages FOLDER PACKAGE...
install_conda_packages() {
    command -v micromamba >/dev/null || return 0
    # Written last, so that an interrupted installation is done again.
    local folder=$1 stamp=$1/umber-packages.txt verb=create
    shift
    [[ -f $stamp && $(<"$stamp") == "$*" ]] && return
    [[ -d $folder/conda-meta ]] && verb=install
    echo "Installing $* into $folder"
    if micromamba "$verb" --quiet --yes --prefix "$folder" --channel conda-forge "$@"; then
        echo "$*" >"$stamp"
    else
        echo "warning: micromamba failed, so the tests that need $* will skip" >&2
    fi
}

packages=()
wants_newer=false
wants_node=false
for group in "${@:-build}"; do
    case $group in
        build) packages+=("${build_packages[@]}") ;;
        test) packages+=("${test_packages[@]}" "${rust_packages[@]}") ;;
        lint) packages+=("${lint_packages[@]}" "${rust_packages[@]}") ;;
        fuzz) packages+=("${fuzz_packages[@]}") ;;
        newer) wants_newer=true ;;
        node) has_node || wants_node=true ;;
        acceptance) packages+=("${acceptance_packages[@]}" "${rust_packages[@]}") ;;
        *)
            echo "usage: $0 [build] [test] [newer] [node] [lint] [fuzz] [acceptance]" >&2
            exit 2
            ;;
    esac
done
install_debian_packages "${packages[@]}"
if $wants_newer; then install_conda_packages "$UMBER_NEWER_TOOLS" "${newer_packages[@]}"; fi
if $wants_node; then install_conda_packages "$UMBER_NODE" "${node_packages[@]}"; fi
