/* SPDX-License-Identifier: MIT */

/* The known faults of nir_tgsi_scan_shader, each with a way to the right value that does not use stagelink. */

#ifndef STAGELINK_NIR_TESTS_SCAN_FAULTS_H
#define STAGELINK_NIR_TESTS_SCAN_FAULTS_H

#include "pipelines.h"
#include "tgsi/tgsi_scan.h"

/* Corrects what Mesa's scan gave for a shader whose info is up to date. */
void correct_scan(nir_shader *nir, bool need_texcoord, struct tgsi_shader_info *info);

/* Prints how many scans each fault affected. */
void print_scan_faults(void);

#endif
