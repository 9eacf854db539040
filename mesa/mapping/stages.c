/* SPDX-License-Identifier: MIT */

/* Mesa's shader stages as stagelink's, which compare in pipeline order. */

#include "mapping.h"

int slkn_stage(slkn_mesa_stage stage)
{
    switch (stage) {
    case MESA_SHADER_VERTEX: return SLK_STAGE_VERTEX;
    case MESA_SHADER_TESS_CTRL: return SLK_STAGE_TESS_CONTROL;
    case MESA_SHADER_TESS_EVAL: return SLK_STAGE_TESS_EVAL;
    case MESA_SHADER_GEOMETRY: return SLK_STAGE_GEOMETRY;
    case MESA_SHADER_TASK: return SLK_STAGE_TASK;
    case MESA_SHADER_MESH: return SLK_STAGE_MESH;
    case MESA_SHADER_FRAGMENT: return SLK_STAGE_FRAGMENT;
    case MESA_SHADER_COMPUTE: return SLK_STAGE_COMPUTE;
    default: return -1;
    }
}

nir_variable_mode slkn_varying_modes(const nir_shader *nir)
{
    return (nir->info.stage != MESA_SHADER_VERTEX ? nir_var_shader_in : 0) |
           (nir->info.stage != MESA_SHADER_FRAGMENT ? nir_var_shader_out : 0);
}
