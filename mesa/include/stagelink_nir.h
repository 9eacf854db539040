/* SPDX-License-Identifier: MIT */

/* stagelink's passes for Mesa's NIR. Each changes its shaders in place, and slk_nir_X has the
 * signature of Mesa's nir_X.
 *
 * A call that fails changes nothing, and slk_nir_error() then says why, so that the driver can
 * fall back to Mesa's own function. */

#ifndef STAGELINK_NIR_H
#define STAGELINK_NIR_H

#include "../mapping/version.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Why this thread's last slk_nir call failed, or NULL if it did not. Valid until its next. */
const char *slk_nir_error(void);

/* What linking did to a stage. */
typedef enum slk_nir_change {
    /* At most the bases of its lowered inputs and outputs were renumbered. */
    SLK_NIR_UNCHANGED,
    /* Inputs or outputs moved or went, with the code that only fed them. It needs no clean-up. */
    SLK_NIR_RELOCATED,
    /* It gained arithmetic, constants or repeated loads, which the driver's optimisation loop may improve. */
    SLK_NIR_NEW_CODE,
} slk_nir_change;

/* Links the stages of a pipeline, given in any order, with variables or with lowered I/O, and sets
 * changes[i] for shaders[i]. Returns false if it failed. `options`, `changes` and `report` may be
 * NULL, and without a target in the options it comes from slk_nir_target. */
bool slk_nir_link(nir_shader *const *shaders, unsigned count, const slk_link_options *options, slk_nir_change *changes,
                  slk_report **report);

/* The same, returning a mask with bit i set if shaders[i] changed. */
unsigned slk_nir_link_pipeline(nir_shader *const *shaders, unsigned count, const slk_link_options *options,
                               slk_report **report);

/* What a shader's compiler options allow. */
slk_target slk_nir_target(const nir_shader *shader);

/* slk_nir_link_pipeline on two stages. Code moves as far as the driver's varying_expression_max_cost
 * allows, and resources are shared between the stages if both limits are above zero. */
nir_opt_varyings_progress slk_nir_opt_varyings(nir_shader *producer, nir_shader *consumer, bool spirv,
                                               unsigned max_uniform_components, unsigned max_ubos_per_stage);

/* The same for any number of stages, returning a mask as slk_nir_link_pipeline does. */
unsigned slk_nir_opt_pipeline_varyings(nir_shader *const *shaders, unsigned count, unsigned max_uniform_components,
                                       unsigned max_ubos_per_stage);

/* Removes the inputs or outputs of which the other stage uses no component. */
bool slk_nir_remove_unused_io_vars(nir_shader *shader, nir_variable_mode mode, uint64_t *used_by_other_stage,
                                   uint64_t *used_by_other_stage_patches);

/* Removes the outputs that the consumer lacks and the inputs that the producer lacks. */
bool slk_nir_remove_unused_varyings(nir_shader *producer, nir_shader *consumer);

/* Replaces the consumer's reads of constant and duplicate outputs. */
bool slk_nir_link_opt_varyings(nir_shader *producer, nir_shader *consumer);

/* Moves varyings so that they take the fewest slots. */
void slk_nir_compact_varyings(nir_shader *producer, nir_shader *consumer, bool default_to_smooth_interp);

/* Makes each input that overlaps an always_active_io output always_active_io. */
void slk_nir_link_xfb_varyings(nir_shader *producer, nir_shader *consumer);

/* Gives both sides of each varying one precision. */
void slk_nir_link_varying_precision(nir_shader *producer, nir_shader *consumer);

/* Sorts the inputs or outputs, numbers them densely from 0, and sets `size` to the count. */
void slk_nir_assign_io_var_locations(nir_shader *shader, nir_variable_mode mode, unsigned *size, slkn_mesa_stage stage);

/* Turns accesses to inputs, outputs or uniforms into loads and stores by driver location. */
bool slk_nir_lower_io(nir_shader *shader, nir_variable_mode modes, slkn_type_size type_size,
                      nir_lower_io_options options);

/* Splits lowered loads and stores of inputs and outputs into one for each component. */
bool slk_nir_lower_io_to_scalar(nir_shader *shader, nir_variable_mode mask, slkn_io_filter filter,
                                void *filter_data);

/* Splits vector inputs and outputs into one variable for each component. */
bool slk_nir_lower_io_to_scalar_early(nir_shader *shader, nir_variable_mode mask);

/* Makes lowered loads and stores of medium precision 16-bit. */
bool slk_nir_lower_mediump_io(nir_shader *shader, nir_variable_mode modes, uint64_t varying_mask, bool use_16bit_slots);

#ifdef __cplusplus
}
#endif

#endif
