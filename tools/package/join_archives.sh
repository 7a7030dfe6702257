#!/usr/bin/env bash
# Joins all of API.a, and what it needs of the other archives, into one object that defines only the C interface. So a
# program can link its own SPIRV-Cross or fmt beside ours, of any version.
# Usage: join_archives.sh LD NM OBJCOPY OUTPUT.o API.a ARCHIVE...
set -euo pipefail
ld=$1 nm=$2 objcopy=$3 output=$4 api=$5
shift 5

# Inline functions leave their groups, or the program's copy of one would replace ours.
"$ld" --relocatable --force-group-allocation -o "$output.joined" \
    --whole-archive "$api" --no-whole-archive --start-group "$@" --end-group
"$nm" --defined-only --extern-only --format=posix "$output.joined" |
    awk '$1 !~ /^umber_/ { print $1 }' >"$output.private"
# objcopy makes a "unique" symbol local only by way of a weak one.
"$objcopy" --weaken-symbols="$output.private" "$output.joined"
"$objcopy" --localize-hidden --localize-symbols="$output.private" "$output.joined" "$output"
rm "$output.joined" "$output.private"
