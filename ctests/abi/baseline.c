/* Fails to compile if the headers break what baseline.sh has recorded of a release: a constant's value,
 * a struct's size, a field's offset or type, or a function's prototype. tests/suite/abi runs both. */

#include <stagelink.h>

#define CONSTANT(name, value) _Static_assert((name) == (value), #name " has changed");
#define STRUCT(name, ...)                                                                                    \
    struct old_##name {                                                                                      \
        __VA_ARGS__                                                                                          \
    };
#define FIXED(name) _Static_assert(sizeof(name) == sizeof(struct old_##name), "the size of " #name " has changed");
#define GROWABLE(name) _Static_assert(sizeof(name) >= sizeof(struct old_##name), #name " has shrunk");
#define FIELD(name, field)                                                                                   \
    _Static_assert(offsetof(name, field) == offsetof(struct old_##name, field) &&                            \
                       __builtin_types_compatible_p(__typeof__(((name *)0)->field),                          \
                                                    __typeof__(((struct old_##name *)0)->field)),            \
                   #name "." #field " has changed");
#define FUNCTION(name, prototype)                                                                            \
    _Static_assert(sizeof(&name), "it is declared");                                                         \
    prototype;

#include "baseline.inc"
