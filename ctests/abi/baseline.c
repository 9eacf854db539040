/* Fails to compile or link if the headers or the library break what baseline.inc records: a
 * constant's value, a struct's size, a field's offset or type, or a function's prototype. */

#include <stagelink.h>

#define CONSTANT(name, value) _Static_assert((name) == (value), #name " has changed");
#define STRUCT(name, ...)                                                                                    \
    struct old_##name {                                                                                      \
        __VA_ARGS__                                                                                          \
    };                                                                                                       \
    _Static_assert(sizeof(name) == sizeof(struct old_##name), "the size of " #name " has changed");
#define FIELD(name, field)                                                                                   \
    _Static_assert(offsetof(name, field) == offsetof(struct old_##name, field) &&                            \
                       __builtin_types_compatible_p(__typeof__(((name *)0)->field),                          \
                                                    __typeof__(((struct old_##name *)0)->field)),            \
                   #name "." #field " has changed");
#define FUNCTION(name, prototype)                                                                            \
    prototype;                                                                                               \
    void (*const volatile linked_##name)(void) = (void (*)(void))name;

#include "baseline.inc"

int main(void)
{
    return slk_version() == SLK_VERSION ? 0 : 1;
}
