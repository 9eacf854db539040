/* Sizes of the main structs. Compiled with -Wpadded for 32- and 64-bit targets,
 * which also shows that no struct has implicit padding. */

#include <stagelink.h>

#define SIZE(type, bytes, pointers) _Static_assert(sizeof(type) == (bytes) + (pointers) * sizeof(void *), #type)

SIZE(slk_qualifiers, 32, 0);
SIZE(slk_type, 48, 2);
SIZE(slk_member, 56, 2);
SIZE(slk_variable, 72, 2);
SIZE(slk_function, 16, 2);
SIZE(slk_block, 24, 0);
SIZE(slk_inst, 40, 0);
SIZE(slk_io, 40, 0);
SIZE(slk_register, 16, 2);
SIZE(slk_info, 152, 0);
SIZE(slk_shader_desc, 208, 10);
SIZE(slk_target, 24, 0);
SIZE(slk_visibility, 24, 0);
SIZE(slk_specialization, 16, 0);
SIZE(slk_link_options, 24, 3);
SIZE(slk_spirv_module, 0, 3);
SIZE(slk_spirv_entry, 8, 1);
SIZE(slk_spirv_inputs, 16, 2);
SIZE(slk_report_desc, 16, 3);
