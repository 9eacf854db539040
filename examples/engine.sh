#!/bin/sh
# An engine's shader build, from HLSL to every API: engine.sh FOLDER
set -eu
sources=$(realpath "$(dirname "$0")")
mkdir -p "$1"
cd "$1"

for stage in vert frag; do
    glslangValidator --quiet -V -D -e main -fhlsl_functionality1 "$sources/engine.$stage.hlsl" -o $stage.spv
done

stagelink link --match name --portable --strip-unused vert.spv frag.spv -o linked

for stage in vert frag; do
    spirv-cross linked/$stage.spv --hlsl --shader-model 51 --output $stage.hlsl
    spirv-cross linked/$stage.spv --msl --output $stage.metal
    spirv-cross linked/$stage.spv --es --version 300 --output es.$stage
done
glslangValidator -l es.vert es.frag
