/* SPDX-License-Identifier: MIT */

/* The part of the NIR bridge that needs Gallium's headers. */

#ifndef STAGELINK_NIR_TGSI_H
#define STAGELINK_NIR_TGSI_H

#include "stagelink_nir.h"

#ifdef __cplusplus
extern "C" {
#endif

struct tgsi_shader_info;

/* Fills the fields of `info` that a NIR shader decides, and leaves the others as they are. If it
 * fails, it leaves them all. It may renumber the shader's blocks, as any reader of NIR may. */
void slk_nir_tgsi_scan_shader(const nir_shader *nir, struct tgsi_shader_info *info, bool need_texcoord);

#ifdef __cplusplus
}
#endif

#endif
