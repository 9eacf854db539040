// What the layer remembers about Vulkan objects, by handle. Any thread may call these.
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

struct table {
    pthread_mutex_t lock;
    void *tree;
};

#define EMPTY_TABLE {PTHREAD_MUTEX_INITIALIZER, NULL}

// Takes over a record from malloc. A driver may give equal objects one handle: the first record then stays until each
// has been removed. Fails if `record` is NULL or memory runs out.
bool table_add(struct table *table, uint64_t handle, void *record);

// NULL if there is none. Vulkan forbids destroying an object during a call that is given it, so the record lasts as
// long.
void *table_find(struct table *table, uint64_t handle);

// Call this before the driver destroys the object, since another thread may get the same handle at once.
void table_remove(struct table *table, uint64_t handle);

void table_destroy(struct table *table);
