#include "table.h"

#include <search.h>
#include <stdlib.h>

struct row {
    uint64_t handle;
    uint64_t objects;
    void *record;
};

static int compare_handles(const void *left, const void *right)
{
    const struct row *a = left, *b = right;
    return (a->handle > b->handle) - (a->handle < b->handle);
}

static void free_row(void *row)
{
    free(((struct row *)row)->record);
    free(row);
}

static struct row *find_row(const struct table *table, uint64_t handle)
{
    struct row **node = tfind(&(struct row){.handle = handle}, &table->tree, compare_handles);
    return node ? *node : NULL;
}

bool table_add(struct table *table, uint64_t handle, void *record)
{
    struct row *row = record ? malloc(sizeof *row) : NULL;
    if (!row) {
        free(record);
        return false;
    }
    *row = (struct row){.handle = handle, .record = record};

    pthread_mutex_lock(&table->lock);
    struct row **node = tsearch(row, &table->tree, compare_handles);
    if (node)
        (*node)->objects++;
    if (!node || *node != row)
        free_row(row);
    pthread_mutex_unlock(&table->lock);
    return node != NULL;
}

void *table_find(struct table *table, uint64_t handle)
{
    pthread_mutex_lock(&table->lock);
    const struct row *row = find_row(table, handle);
    void *record = row ? row->record : NULL;
    pthread_mutex_unlock(&table->lock);
    return record;
}

void table_remove(struct table *table, uint64_t handle)
{
    pthread_mutex_lock(&table->lock);
    struct row *row = find_row(table, handle);
    if (row && --row->objects == 0) {
        tdelete(row, &table->tree, compare_handles);
        free_row(row);
    }
    pthread_mutex_unlock(&table->lock);
}

void table_destroy(struct table *table)
{
    tdestroy(table->tree, free_row);
    pthread_mutex_destroy(&table->lock);
}
