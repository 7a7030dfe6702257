#!/usr/bin/env bash
# umber_differential must be able to fail. Usage: differential_reports.sh PROGRAM
set -euo pipefail
program=$(realpath "$1")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

expect() {
    local expected_status=$1 words=$2 status=0
    shift 2
    "$program" --first 4 --count 1 --findings found "$@" >log 2>&1 || status=$?
    ((status == expected_status)) && grep -q "$words" log && return
    echo "expected status $expected_status and '$words' from '$*', but got $status:" && cat log
    exit 1
}

expect 0 '0 disagreements' --routes cpu --save right
expect 0 'saved 1 cpu-O 1' --routes cpu-O --compare right

sed '2s/[0-9a-f]*$/0/' right >other_words
expect 1 'seed 4: found/4.umb' --routes cpu --compare other_words
"$program" --first 4 --count 1 --print | cmp - found/4.umb

sed '2s/ [0-9a-f]* / 0 /' right >other_source
expect 2 'another program' --routes cpu --compare other_source
expect 2 'none of these seeds' --routes cpu --compare right --first 2
expect 2 usage --routes gpu

# With a `rustc` that refuses everything, the failure needs no part of the program.
mkdir bin
printf '#!/bin/sh\nexit 1\n' >bin/rustc
chmod +x bin/rustc
PATH=$PWD/bin:$PATH expect 1 'does not compile' --routes rustc --shrink
(($(wc -l <found/4-shrunk.umb) + 20 < $(wc -l <found/4.umb)))
