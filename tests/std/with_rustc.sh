#!/usr/bin/env bash
# Runs the tests in core/ as Rust, which shows that their expected values are Rust's. Skips without a recent rustc.
set -euo pipefail
version=$(rustc --version 2>/dev/null | cut --delimiter=. --fields=2) || exit 77
((version >= 87)) || exit 77
folder=$(realpath "$(dirname "${BASH_SOURCE[0]}")/core")
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

for file in "$folder"/*.umb; do
    echo "#[path = \"$file\"] mod $(basename "$file" .umb);"
done >"$scratch/all.rs"
rustc --test --edition 2021 -C overflow-checks=off -o "$scratch/all" "$scratch/all.rs"
"$scratch/all" --quiet
"$scratch/all" --show-output fmt::prints | sed '1,/^---- /d; /^successes:/,$d' | head --lines=-2 |
    diff "$folder/fmt.txt" -
