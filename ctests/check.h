/* Checks for the C and C++ tests. A failed one says where, and ends the program. */

#ifndef CHECK_H
#define CHECK_H

#include <stagelink.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) ((uint32_t)(sizeof(array) / sizeof((array)[0])))

#define FAIL(...)                                                                                            \
    do {                                                                                                     \
        fprintf(stderr, "%s:%d: ", __FILE__, __LINE__);                                                      \
        fprintf(stderr, __VA_ARGS__);                                                                        \
        fputc('\n', stderr);                                                                                 \
        exit(1);                                                                                             \
    } while (0)

#define CHECK(condition)                                                                                     \
    do {                                                                                                     \
        if (!(condition))                                                                                    \
            FAIL("%s", #condition);                                                                          \
    } while (0)

#define CHECK_EQ(actual, expected)                                                                           \
    do {                                                                                                     \
        long long actual_ = (long long)(actual), expected_ = (long long)(expected);                          \
        if (actual_ != expected_)                                                                            \
            FAIL("%s is %lld, not %lld", #actual, actual_, expected_);                                       \
    } while (0)

#define CHECK_CONTAINS(text, part)                                                                           \
    do {                                                                                                     \
        if (!strstr(text, part))                                                                             \
            FAIL("\"%s\" lacks \"%s\"", text, part);                                                         \
    } while (0)

/* The call succeeds. It ends in `&error`, which this declares. */
#define CHECK_OK(call)                                                                                       \
    do {                                                                                                     \
        slk_error *error = NULL;                                                                             \
        if ((call) != SLK_OK || error)                                                                       \
            FAIL("%s: %s", #call, slk_error_message(error));                                                 \
    } while (0)

/* The call fails with this code, and a message that holds `part`. It ends in `&error`, likewise. */
#define CHECK_FAILS(call, code, part)                                                                        \
    do {                                                                                                     \
        slk_error *error = NULL;                                                                             \
        slk_result result_ = (call);                                                                         \
        if (result_ != (code))                                                                               \
            FAIL("%s gives %u, not %s: %s", #call, (unsigned)result_, #code, slk_error_message(error));      \
        CHECK_CONTAINS(slk_error_message(error), part);                                                      \
        slk_error_destroy(error);                                                                            \
    } while (0)

/* The call fails because of an argument. */
#define CHECK_REFUSED(call, part) CHECK_FAILS(call, SLK_ERROR_INVALID_ARGUMENT, part)

/* A block that holds only a struct's size, so that a checker sees any read past it. */
static inline void *only_size(uint32_t size)
{
    uint32_t *block = (uint32_t *)malloc(sizeof *block);
    CHECK(block);
    *block = size;
    return block;
}

/* `call` refuses the struct `bad` when its size is zero, too small, odd or too large. */
#define CHECK_SIZES(type, call)                                                                              \
    for (uint32_t i_ = 0; i_ < 4; i_++) {                                                                    \
        type *bad = only_size((uint32_t[]){0, 4, sizeof(type) - 1, sizeof(type) + 8}[i_]);                   \
        CHECK_FAILS(call, i_ < 3 ? SLK_ERROR_INVALID_ARGUMENT : SLK_ERROR_UNSUPPORTED, "the size of");       \
        free(bad);                                                                                           \
    }

#endif
