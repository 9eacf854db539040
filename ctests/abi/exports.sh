#!/bin/sh
# The shared library has a soname and exports just the header's functions, each of which is tested.
set -eu
library=$1 root=$2

fail() {
    echo "$*" >&2
    exit 1
}

readelf -d "$library" | grep -q 'SONAME.*\[libstagelink\.so\.0\]' || fail "the soname is not libstagelink.so.0"

declared=$(grep -v '^ *//' "$root/include/stagelink.h" | grep -o 'slk_[a-z0-9_]*(' | tr -d '(' | sort)
exported=$(nm -D --defined-only "$library" | awk '{ print $3 }' | sort)
[ "$declared" = "$exported" ] ||
    fail "declared or exported, but not both: $(printf '%s\n' "$declared" "$exported" | sort | uniq -u)"

for function in $declared; do
    grep -qw "$function" "$root"/ctests/*.c || fail "no test calls $function"
done
