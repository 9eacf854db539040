/* SPDX-License-Identifier: MIT */

/* Driver locations, precision and transform-feedback linking, beside Mesa's own functions. */

#include "pipelines.h"

/* One pipeline twice, with its variables paired, as a pass may reorder their lists. */
typedef struct twins {
    pipeline ours, theirs;
    struct hash_table *twin;
} twins;

static unsigned compared, changed_precisions, kept_precise, pinned_alike, pinned_besides;

/* Real shaders have few precisions and pinned outputs, so they are dealt out from a fixed seed. */
static void deal_qualifiers(const pipeline *p)
{
    uint32_t state = 1;
    for (unsigned i = 0; i < p->count; i++) {
        nir_foreach_variable_with_modes(var, p->shaders[i], SLKN_IO_MODES) {
            state = state * 1664525 + 1013904223 + var->data.location;
            var->data.precision = state >> 30;
            var->data.always_active_io |= var->data.mode == nir_var_shader_out && (state >> 29 & 1);
        }
    }
}

static twins make_twins(const pipeline *read)
{
    twins t = {.ours = prepare(read, VARIABLES), .twin = _mesa_pointer_hash_table_create(read->shaders[0])};
    deal_qualifiers(&t.ours);
    t.theirs = copy_pipeline(&t.ours);
    for (unsigned i = 0; i < t.ours.count; i++) {
        foreach_two_lists(a, &t.ours.shaders[i]->variables, b, &t.theirs.shaders[i]->variables)
            _mesa_hash_table_insert(t.twin, exec_node_data(nir_variable, a, node),
                                    exec_node_data(nir_variable, b, node));
    }
    return t;
}

/* Mesa's copy of one of our variables. One that a pass made has none. */
static const nir_variable *twin_of(const twins *t, const nir_variable *var)
{
    struct hash_entry *entry = _mesa_hash_table_search(t->twin, var);
    return entry ? entry->data : NULL;
}

static bool succeeded(const twins *t, const char *pass)
{
    if (slk_nir_error())
        fail(&t->ours, "%s: %s", pass, slk_nir_error());
    return !slk_nir_error();
}

static void driver_locations(const twins *t, unsigned stage, nir_variable_mode mode)
{
    nir_shader *nir = t->ours.shaders[stage];
    unsigned ours = 0, theirs = 0;
    slk_nir_assign_io_var_locations(nir, mode, &ours, nir->info.stage);
    nir_assign_io_var_locations(t->theirs.shaders[stage], mode, &theirs, nir->info.stage);
    if (!succeeded(t, "driver locations"))
        return;
    if (ours != theirs)
        fail(&t->ours, "stage %u has %u driver locations, not %u", stage, ours, theirs);
    nir_foreach_variable_with_modes(var, nir, mode) {
        const nir_variable *twin = twin_of(t, var);
        if (!twin || var->data.driver_location != twin->data.driver_location)
            fail(&t->ours, "%s of stage %u is at driver location %u", var->name, stage, var->data.driver_location);
        compared++;
    }
}

static bool is_captured(nir_shader *producer, const nir_variable *at)
{
    nir_foreach_shader_out_variable(var, producer) {
        if (var->data.location == at->data.location && var->data.location_frac == at->data.location_frac)
            return var->data.is_xfb || var->data.explicit_offset;
    }
    return false;
}

static void compare_precisions(const twins *t, nir_shader *nir, nir_variable_mode mode, nir_shader *capturing)
{
    nir_foreach_variable_with_modes(var, nir, mode) {
        unsigned theirs = twin_of(t, var)->data.precision;
        /* Mesa's fault: it lowers the precision of what transform feedback captures. */
        bool stays_high = theirs > GLSL_PRECISION_HIGH && var->data.precision == GLSL_PRECISION_HIGH;
        if (stays_high && capturing && is_captured(capturing, var))
            kept_precise++;
        else if (var->data.precision != theirs)
            fail(&t->ours, "%s has precision %u, not %u", var->name, var->data.precision, theirs);
    }
}

static void precision(const twins *t, unsigned stage)
{
    nir_shader *producer = t->ours.shaders[stage], *consumer = t->ours.shaders[stage + 1];
    nir_link_varying_precision(t->theirs.shaders[stage], t->theirs.shaders[stage + 1]);
    nir_foreach_shader_in_variable(var, consumer)
        changed_precisions += var->data.precision != twin_of(t, var)->data.precision;
    slk_nir_link_varying_precision(producer, consumer);
    if (!succeeded(t, "precision"))
        return;
    nir_shader *capturing = consumer->info.stage == MESA_SHADER_FRAGMENT ? producer : NULL;
    compare_precisions(t, producer, nir_var_shader_out, capturing);
    compare_precisions(t, consumer, nir_var_shader_in, capturing);
}

static unsigned slot_count(const nir_shader *nir, const nir_variable *var)
{
    bool arrayed = nir_is_arrayed_io(var, nir->info.stage);
    return nir_variable_count_slots(var, arrayed ? glsl_get_array_element(var->type) : var->type);
}

static bool shares_a_pinned_slot(nir_shader *producer, const nir_shader *consumer, const nir_variable *input)
{
    bool shares = false;
    nir_foreach_shader_out_variable(var, producer) {
        shares |= var->data.always_active_io &&
                  var->data.location < input->data.location + (int)slot_count(consumer, input) &&
                  input->data.location < var->data.location + (int)slot_count(producer, var);
    }
    return shares;
}

static void transform_feedback(const twins *t, unsigned stage)
{
    nir_shader *producer = t->ours.shaders[stage], *consumer = t->ours.shaders[stage + 1];
    slk_nir_link_xfb_varyings(producer, consumer);
    nir_link_xfb_varyings(t->theirs.shaders[stage], t->theirs.shaders[stage + 1]);
    if (!succeeded(t, "transform feedback"))
        return;
    nir_foreach_shader_in_variable(var, consumer) {
        bool ours = var->data.always_active_io, theirs = twin_of(t, var)->data.always_active_io;
        /* Mesa's fault: it looks only at generic inputs that start where the output does. */
        if (ours && !theirs && shares_a_pinned_slot(producer, consumer, var))
            pinned_besides++;
        else if (ours != theirs)
            fail(&t->ours, "%s is %salways active", var->name, ours ? "" : "not ");
        pinned_alike += ours && theirs;
    }
}

static void check(const pipeline *read)
{
    twins t = make_twins(read);
    for (unsigned stage = 0; stage + 1 < t.ours.count; stage++) {
        precision(&t, stage);
        transform_feedback(&t, stage);
    }
    for (unsigned stage = 0; stage < t.ours.count; stage++) {
        driver_locations(&t, stage, nir_var_shader_in);
        driver_locations(&t, stage, nir_var_shader_out);
    }
}

int main(int argc, char **argv)
{
    int status = for_each_pipeline(argc, argv, check);
    printf("%u driver locations compared\n", compared);
    printf("%u inputs changed precision; %u captured variables stay high where Mesa lowers them\n", changed_precisions,
           kept_precise);
    printf("%u inputs pinned by both; %u more that Mesa misses\n", pinned_alike, pinned_besides);
    return status;
}
