// The layer's settings, from the environment, vk_layer_settings.txt and VK_EXT_layer_settings.
#pragma once

#include "vulkan_api.h"

#include <limits.h>
#include <stagelink.h>
#include <stdbool.h>

#define LAYER_NAME "VK_LAYER_STAGELINK_link"

// Each level prints what those before it do.
enum log_level { LOG_NONE, LOG_SUMMARY, LOG_PIPELINES, LOG_REPORTS };

// Both ends are inside.
struct range {
    uint64_t first, last;
};

struct optional_number {
    bool given;
    uint32_t value;
};

struct settings {
    bool pack, propagate, pipeline_state, move_code, shared_resources, allow_mismatch;
    // An SLK_COSTS preset.
    uint32_t costs;
    struct optional_number cost_budget, extra_slots;
    enum log_level log;
    struct range range, hashes;
    // Empty if not given.
    char log_file[PATH_MAX], dump[PATH_MAX];
};

// By SLK_COSTS preset, as the command spells them.
extern const char *const COSTS_NAMES[2];

// A bad value gets a message on standard error, and is ignored.
void read_settings(const VkInstanceCreateInfo *info, struct settings *settings);
