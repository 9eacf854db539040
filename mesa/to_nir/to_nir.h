/* SPDX-License-Identifier: MIT */

/* From stagelink to NIR: changes a nir_shader in place to be what a pass made of its description.
 *
 * It is given only the edits, from slk_shader_export_edits. An instruction with its origin stays, and gets
 * its new operands. One with no origin is built. If the pass found an input to be 1.0:
 *
 *     %0 = load_input                                     removed
 *                                 %9 = load_const 1.0     built
 *     %2 = fadd %0, %1            %2 = fadd %9, %1        the same nir_alu_instr */

#ifndef STAGELINK_NIR_TO_NIR_H
#define STAGELINK_NIR_TO_NIR_H

#include "../mapping/mapping.h"

/* What the pass did, where that changes the meaning of a new lowered access. */
typedef enum slkn_pass {
    SLKN_KEEPS_SLOTS,
    SLKN_MOVES_VARYINGS,
    SLKN_LOWERS_VARIABLES,
} slkn_pass;

/* What applying did to a shader. */
typedef struct slkn_outcome {
    bool changed;
    bool has_new_code; /* As SLK_NIR_NEW_CODE. */
    bool changes_loads; /* Of lowered inputs. */
    bool changes_variables;
    bool adds_temporaries;
} slkn_outcome;

/* A call takes each of these three steps for all its shaders before the next. */

/* NULL if NIR can express the result, or else why not. */
const char *slkn_check_result(void *memory, const slk_shader_desc *after);
/* Cannot fail on a result that passed that check. Frees nothing, as other stages may copy from it. */
slkn_outcome slkn_apply(void *memory, const slkn_description *before, const slk_shader_desc *after, slkn_pass pass);
/* Brings all else in a changed shader up to date, which may turn up new code. */
void slkn_finish(nir_shader *nir, slkn_outcome *outcome);

#endif
