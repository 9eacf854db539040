/* SPDX-License-Identifier: MIT */

/* The steps before and after a pass, and the error that a call leaves. */

#include "call.h"

#include "c11/threads.h"

static thread_local char last_error[512];

const char *slk_nir_error(void)
{
    return last_error[0] ? last_error : NULL;
}

bool slkn_describe(slkn_call *call, nir_shader *const *shaders, unsigned count, slkn_variables variables)
{
    *call = (slkn_call){.memory = ralloc_context(NULL)};
    if (!shaders || count == 0 || count > SLKN_MAX_STAGES) {
        call->cause = ralloc_asprintf(call->memory, "a call takes 1 to %u shaders", SLKN_MAX_STAGES);
        return false;
    }
    call->count = count;
    for (unsigned i = 0; i < count; i++) {
        call->stages[i].nir = shaders[i];
        if (!shaders[i] && !call->cause)
            call->cause = ralloc_asprintf(call->memory, "shader %u is null", i);
    }
    if (!call->cause)
        call->cause = slkn_from_nir(call->memory, shaders, count, variables, call->stages);
    return !call->cause;
}

bool slkn_begin(slkn_call *call, nir_shader *const *shaders, unsigned count, slkn_variables variables)
{
    if (!slkn_describe(call, shaders, count, variables))
        return false;
    for (unsigned i = 0; i < count && !call->error; i++)
        slk_shader_import(&call->stages[i].desc, &call->shaders[i], &call->error);
    return !call->error;
}

static bool has_failed(const slkn_call *call)
{
    return call->error || call->cause;
}

static unsigned apply_results(slkn_call *call)
{
    slk_shader_desc *results[SLKN_MAX_STAGES] = {0};
    for (unsigned i = 0; i < call->count && !has_failed(call); i++) {
        if (slk_shader_export_edits(call->shaders[i], &call->stages[i].desc, &results[i], &call->error) == SLK_OK)
            call->cause = slkn_check_result(call->memory, results[i]);
    }

    unsigned changed = 0;
    slkn_outcome outcomes[SLKN_MAX_STAGES] = {0};
    for (unsigned i = 0; i < call->count && !has_failed(call); i++)
        outcomes[i] = slkn_apply(call->memory, &call->stages[i], results[i], call->pass);
    for (unsigned i = 0; i < call->count; i++) {
        slkn_finish(call->stages[i].nir, &outcomes[i]);
        changed |= (unsigned)outcomes[i].changed << i;
        call->new_code |= (unsigned)outcomes[i].has_new_code << i;
        slk_shader_desc_destroy(results[i]);
    }
    return changed;
}

/* NIR_PASS checks that a pass says what it did to the metadata, even if that was nothing. */
static void keep_metadata(const slkn_call *call, unsigned changed)
{
    for (unsigned i = 0; i < call->count; i++) {
        if (call->stages[i].nir && !(changed >> i & 1))
            nir_shader_preserve_all_metadata(call->stages[i].nir);
    }
}

unsigned slkn_end(slkn_call *call)
{
    unsigned changed = call->changed && !has_failed(call) ? apply_results(call) : 0;
    keep_metadata(call, changed);
    snprintf(last_error, sizeof(last_error), "%s", call->cause ? call->cause : slk_error_message(call->error));
    slk_error_destroy(call->error);
    for (unsigned i = 0; i < call->count; i++)
        slk_shader_destroy(call->shaders[i]);
    ralloc_free(call->memory);
    return changed;
}
