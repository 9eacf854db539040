/* SPDX-License-Identifier: MIT */

/* Compiling pipelines with a Vulkan driver that is opened by its path, without the loader. */

#ifndef STAGELINK_NIR_TESTS_VULKAN_H
#define STAGELINK_NIR_TESTS_VULKAN_H

#include "pipelines.h"

typedef struct driver driver;

/* Ends the program if it cannot. */
driver *open_driver(const char *library);

/* The compiler's estimate of busy cycles before rasterization, plus ten times the fragment shader's. It is 0
 * if the pipeline cannot be compiled. */
uint64_t compiled_cost(const driver *driver, const pipeline *read);

#endif
