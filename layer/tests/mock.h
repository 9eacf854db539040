// A stand-in for the loader and the driver. It shows what the layer passes down, and fails on request.
#pragma once

#include "common.h"

#include <stdatomic.h>

// The layer's function of that name.
#define CALL(name) ((PFN_vk##name)mock.get_function(mock.device, "vk" #name))

// A pipeline or shader object, with what the driver was given for it.
struct received {
    // The driver got the application's own array of stages.
    const void *stages;
    size_t chain_length;
    uint32_t code[3][2048];
    size_t code_size[3];
};

extern struct mock {
    VkInstance instance;
    VkDevice device;
    PFN_vkGetDeviceProcAddr get_function;
    // Objects that have not been destroyed, and those of them that were made with allocation callbacks.
    atomic_int live, live_with_allocator;
    // The next so many calls fail. A batch still makes all but its last.
    int module_failures, batch_failures;
    // Gives every set layout this handle, as a driver may do with equal objects.
    VkDescriptorSetLayout shared_set_layout;
} mock;

// The only identifier that the driver's cache holds.
extern const uint8_t CACHED_IDENTIFIER[4];

// `chain` extends the instance's create info.
void open_device(const void *chain);
void close_device(void);
