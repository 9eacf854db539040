#include "dump.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define NEXT_LINE " \\\n   "

static void print_quoted(FILE *out, const char *text)
{
    fputc('\'', out);
    for (; *text; text++)
        *text == '\'' ? fputs("'\\''", out) : fputc(*text, out);
    fputc('\'', out);
}

static uint64_t constant_bits(const slk_specialization_info *constants, const slk_specialization_entry *entry)
{
    union {
        uint8_t u8;
        uint16_t u16;
        uint32_t u32;
        uint64_t u64;
    } value = {.u64 = 0};
    if (entry->size <= sizeof value)
        memcpy(&value, (const char *)constants->data + entry->offset, entry->size);
    return entry->size == 1 ? value.u8 : entry->size == 2 ? value.u16 : entry->size == 4 ? value.u32 : value.u64;
}

static void print_stage(FILE *out, const slk_spirv_stage *stage)
{
    const char *name = stage_name(stage->stage);
    fprintf(out, NEXT_LINE " --stage %s=\"$here/%s.spv\" --entry %s:", name, name, name);
    print_quoted(out, stage->entry);
    const slk_specialization_info *constants = stage->specialization;
    for (uint32_t i = 0; constants && i < constants->entry_count; i++)
        fprintf(out, " --spec %s:%" PRIu32 "=bits:0x%" PRIx64, name, constants->entries[i].id,
                constant_bits(constants, &constants->entries[i]));
}

struct flag {
    uint32_t bit;
    const char *name;
};

static void print_flags(FILE *out, uint32_t bits, const struct flag *flags)
{
    for (; flags->name; flags++)
        if (bits & flags->bit)
            fprintf(out, " --%s", flags->name);
}

static void print_components(FILE *out, const char *flag, uint32_t location, uint32_t mask)
{
    fprintf(out, " --%s %" PRIu32 "=%s", flag, location, mask ? "" : "none");
    for (int component = 0; component < 4; component++)
        if (mask & 1 << component)
            fputc("rgba"[component], out);
}

static void print_state(FILE *out, const slk_pipeline_state *state)
{
    static const struct flag flags[] = {
        {SLK_STATE_NO_FRAGMENT, "no-fragment"},
        {SLK_STATE_NO_ALPHA_TO_COVERAGE, "no-alpha-to-coverage"},
        {SLK_STATE_NO_OTHER_ATTACHMENTS, "no-other-attachments"},
        {SLK_STATE_MULTIVIEW, "multiview"},
        {0},
    };
    static const char *const topologies[] = {
        [SLK_TOPOLOGY_POINTS] = "points", [SLK_TOPOLOGY_LINES] = "lines", [SLK_TOPOLOGY_TRIANGLES] = "triangles"};
    static const char *const polygon_modes[] = {[SLK_POLYGON_MODE_UNKNOWN] = "unknown",
                                                [SLK_POLYGON_MODE_FILL] = "fill",
                                                [SLK_POLYGON_MODE_LINE] = "line",
                                                [SLK_POLYGON_MODE_POINT] = "point"};
    static const char *const blends[] = {[SLK_BLEND_UNKNOWN] = "unknown", [SLK_BLEND_NONE] = "none",
                                         [SLK_BLEND_ALPHA] = "alpha", [SLK_BLEND_DUAL_SOURCE] = "dual_source"};
    fprintf(out, NEXT_LINE " --polygon-mode %s", polygon_modes[state->polygon_mode]);
    if (state->topology != SLK_TOPOLOGY_UNKNOWN)
        fprintf(out, " --topology %s", topologies[state->topology]);
    print_flags(out, state->flags, flags);
    for (uint32_t i = 0; i < state->attachment_count; i++) {
        const slk_color_attachment *attachment = &state->attachments[i];
        fputs(NEXT_LINE, out);
        print_components(out, "color-mask", attachment->location, attachment->write_mask);
        fprintf(out, " --blend %" PRIu32 "=%s", attachment->location, blends[attachment->blend]);
    }
    for (uint32_t i = 0; i < state->vertex_format_count; i++) {
        fputs(NEXT_LINE, out);
        print_components(out, "vertex-format", state->vertex_formats[i].location, state->vertex_formats[i].components);
    }
}

static void print_options(FILE *out, const slk_link_options *options, const char *costs)
{
    static const struct flag flags[] = {
        {SLK_LINK_FREEZE_SPECIALIZATIONS, "freeze-spec"},
        {SLK_LINK_NO_PACK, "no-pack"},
        {SLK_LINK_NO_PROPAGATE, "no-propagate"},
        {SLK_LINK_MOVE_CODE, "move-code"},
        {SLK_LINK_ALLOW_MISMATCH, "allow-mismatch"},
        {SLK_LINK_PER_STAGE_BINDINGS, "per-stage-bindings"},
        {0},
    };
    const slk_target *target = options->target;
    fprintf(out, NEXT_LINE " --target vulkan --slots %" PRIu32 " --patch-slots %" PRIu32 " --uniform-buffers %" PRIu32,
            target->slots, target->patch_slots, target->uniform_buffers);
    fprintf(out, NEXT_LINE " --costs %s --extra-slots %" PRIu32, costs, target->extra_slots);
    print_flags(out, options->flags, flags);
    if (options->flags & SLK_LINK_COST_BUDGET)
        fprintf(out, " --cost-budget %" PRIu32, options->cost_budget);
    for (uint32_t i = 0; i < options->visible_count; i++) {
        const slk_visibility *visible = &options->visible[i];
        fprintf(out, NEXT_LINE " --visible %s:", stage_name(visible->stage));
        if (visible->kind == SLK_VISIBLE_PUSH_CONSTANTS)
            fprintf(out, "push:%" PRIu32 ":%" PRIu32, visible->offset, visible->bytes);
        else
            fprintf(out, "%" PRIu32 ":%" PRIu32, visible->set, visible->binding);
    }
    print_state(out, options->state);
}

// Another thread or process may be dumping the same pipeline, so a file gets its name only when it is whole.
static bool write_file(const char *folder, const char *name, const char *extension, const void *bytes, size_t size)
{
    char path[2 * PATH_MAX], unfinished[sizeof path + 32];
    snprintf(path, sizeof path, "%s/%s.%s", folder, name, extension);
    snprintf(unfinished, sizeof unfinished, "%s.%d", path, (int)gettid());
    FILE *file = fopen(unfinished, "we");
    if (!file)
        return false;
    const bool written = fwrite(bytes, 1, size, file) == size;
    if (fclose(file) == 0 && written && rename(unfinished, path) == 0)
        return true;
    const int cause = errno;
    unlink(unfinished);
    errno = cause;
    return false;
}

static bool write_script(const char *folder, const struct job *job, const slk_link_options *options)
{
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return false;
    fputs("# Repeats the layer's link: sh link.sh -o DIR\nhere=$(dirname \"$0\")\nexec stagelink link", out);
    for (uint32_t i = 0; i < job->stage_count; i++)
        print_stage(out, &job->stages[i]);
    print_options(out, options, COSTS_NAMES[job->device->settings->costs]);
    fputs(NEXT_LINE " \"$@\"\n", out);
    const bool written = fclose(out) == 0 && write_file(folder, "link", "sh", text, size);
    free(text);
    return written;
}

static bool make_folder(const char *path)
{
    return mkdir(path, 0777) == 0 || errno == EEXIST;
}

void dump_job(const struct job *job, const slk_link_options *options)
{
    const char *root = job->device->settings->dump;
    char folder[PATH_MAX + 32];
    snprintf(folder, sizeof folder, "%s/%016" PRIx64, root, job->hash);
    bool written = make_folder(root) && make_folder(folder);
    for (const slk_spirv_stage *stage = job->stages; written && stage < job->stages + job->stage_count; stage++)
        written =
            write_file(folder, stage_name(stage->stage), "spv", stage->words, stage->word_count * sizeof *stage->words);
    if (!written || !write_script(folder, job, options))
        fprintf(stderr, "stagelink: cannot dump to %s: %m\n", folder);
}
