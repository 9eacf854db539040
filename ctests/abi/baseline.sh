#!/bin/sh
# Usage: baseline.sh FOLDER
# Prints the constants, structs and functions of the headers in FOLDER, as baseline.c takes them.
set -eu

"${CC:-cc}" -E -dD -P "$1/stagelink.h" | awk '
    { gsub(/ +/, " "); sub(/^ /, "") }
    /^#define SLK_VERSION/ { next }
    /^#define SLK_/ { name = $2; sub(/^#define [^ ]* /, ""); print "CONSTANT(" name ", " $0 ")"; next }
    /^SLK_.* = / { sub(/,$/, ""); sub(/ = /, ", "); print "CONSTANT(" $0 ")"; next }
    /^typedef [a-z0-9_]* slk_[a-z0-9_]*;/ { print; next }
    /^typedef .*\(\*slk_/ { print; next }
    /^typedef struct slk_.* {/ { record = $3; fields = ""; rule = "FIXED"; print "STRUCT(" record ","; next }
    record && /^}/ { printf ")\n%s(%s)\n%s", rule, record, fields; record = ""; next }
    record && /;/ {
        print "    " $0
        sub(/[[;].*/, ""); sub(/.*[ *]/, "")
        if (!fields && $0 == "size") rule = "GROWABLE"
        if (!/^reserved/) fields = fields "FIELD(" record ", " $0 ")\n"
        next
    }
    /slk_[a-z0-9_]*\(/ || prototype {
        prototype = prototype (prototype ? " " : "") $0
        if (!sub(/;$/, "", prototype)) next
        match(prototype, /slk_[a-z0-9_]*\(/)
        print "FUNCTION(" substr(prototype, RSTART, RLENGTH - 1) ", " prototype ")"
        prototype = ""
    }
'
