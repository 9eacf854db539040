/* SPDX-License-Identifier: MIT */

/* Preloaded into piglit's programs. They look up functions in the system's libGL, which knows
 * nothing of a Mesa built without GLVND, so this sends those lookups to that Mesa's EGL. */

#include <stdint.h>

void *eglGetProcAddress(const char *name);
void *waffle_dl_sym(int32_t library, const char *name);
void *glXGetProcAddressARB(const char *name);

void *waffle_dl_sym(int32_t library, const char *name)
{
    (void)library;
    return eglGetProcAddress(name);
}

void *glXGetProcAddressARB(const char *name)
{
    return eglGetProcAddress(name);
}
