#!/usr/bin/env bash
# Runs one libFuzzer target on a folder that prepare.py made, and starts it again after each finding.
# Usage: run_target.sh PROGRAM FOLDER SECONDS
set -euo pipefail
program=$1
folder=$2
seconds=$3

mkdir -p "$folder/findings"
export UBSAN_OPTIONS=print_stacktrace=1
: >"$folder/log"
findings=0
while ((SECONDS < seconds)); do
    "$program" "$folder/corpus" -dict="$folder/dictionary" -artifact_prefix="$folder/findings/" -max_len=4096 \
        -mutate_depth=2 -max_total_time=$((seconds - SECONDS)) -timeout=300 -rss_limit_mb=4096 \
        -print_final_stats=1 2>>"$folder/log" && break
    findings=$((findings + 1))
    # A seed that fails would end every start.
    for file in "$folder"/findings/{crash,leak,oom,timeout}-*; do
        [[ -f $file ]] && find "$folder/corpus" -type f -exec cmp -s "$file" {} \; -delete
    done
done
executions=$(awk '/^stat::number_of_executed_units/ { total += $2 } END { print total + 0 }' "$folder/log")
echo "$program: $executions executions, $findings findings; see $folder/log"
((findings == 0))
