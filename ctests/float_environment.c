/* The calling thread's floating-point traps, rounding and flushing change no result, and no call changes them. */

#define _GNU_SOURCE /* feenableexcept */

#include "fixtures.h"

#include <fenv.h>

#ifdef __SSE__
#include <xmmintrin.h>
#define FLUSH_DENORMALS 0x8040 /* MXCSR.FTZ and DAZ */
#define DENORMAL_MASK 0x100
#define read_control() _mm_getcsr()
#define write_control(bits) _mm_setcsr(bits)
#elif defined(__aarch64__)
#define FLUSH_DENORMALS (1 << 24) /* FPCR.FZ */
#define DENORMAL_MASK 0
#define read_control() __builtin_aarch64_get_fpcr()
#define write_control(bits) __builtin_aarch64_set_fpcr(bits)
#else
#define FLUSH_DENORMALS 0
#define DENORMAL_MASK 0
#define read_control() 0
#define write_control(bits) (void)(bits)
#endif

/* Its constants are inexact, overflow, underflow, and are denormal or signalling, at each width. */
static const char vertex_text[] = "stagelink 1\n"
                                  "shader vertex\n"
                                  "out @rounded: f32x4 location=0\n"
                                  "out @special: f32x4 location=1\n"
                                  "out @wide: f64x2 location=2\n"
                                  "out @half: f16x4 location=3\n"
                                  "out @whole: i32 location=4\n"
                                  "function @main {\n"
                                  "  %third = fdiv 1.0, 3.0\n"
                                  "  %sum = fadd 0.1, 16777216.0\n"
                                  "  %mixed = mix 0.1, -0.7, 0.3\n"
                                  "  %narrow: f32 = ftof f64(0.1)\n"
                                  "  %rounded: f32x4 = construct %third, %sum, %mixed, %narrow\n"
                                  "  store @rounded, %rounded\n"
                                  "  %small = fmul 1e-30, 1e-10\n"
                                  "  %large = fmul 1e30, 1e30\n"
                                  "  %invalid = fdiv 0.0, 0.0\n"
                                  "  %less: bool = flt f32(0x7f800001), 1e-45\n"
                                  "  %chosen: f32 = select %less, 1e-40, 1e-41\n"
                                  "  %special: f32x4 = construct %small, %large, %invalid, %chosen\n"
                                  "  store @special, %special\n"
                                  "  %wide = fdiv f64x2(0.1, 5e-324), f64x2(-3.0, 0.5)\n"
                                  "  store @wide, %wide\n"
                                  "  store @half, f16x4(0.1, 6e-8, 2049, 65519)\n"
                                  "  %whole: i32 = ftos 2.7\n"
                                  "  store @whole, %whole\n"
                                  "  return\n"
                                  "}\n";

static const char fragment_text[] = "stagelink 1\n"
                                    "shader fragment\n"
                                    "in @rounded: f32x4 location=0 flat\n"
                                    "in @special: f32x4 location=1 flat\n"
                                    "in @wide: f64x2 location=2 flat\n"
                                    "in @half: f16x4 location=3 flat\n"
                                    "in @whole: i32 location=4 flat\n"
                                    "out @a: f32x4 location=0\n"
                                    "out @b: f32x4 location=1\n"
                                    "out @c: f32x2 location=2\n"
                                    "out @d: f16x4 location=3\n"
                                    "out @e: i32 location=4\n"
                                    "function @main {\n"
                                    "  copy_memory @a, @rounded\n"
                                    "  copy_memory @b, @special\n"
                                    "  %wide = load @wide\n"
                                    "  %narrow: f32x2 = ftof %wide\n"
                                    "  store @c, %narrow\n"
                                    "  copy_memory @d, @half\n"
                                    "  copy_memory @e, @whole\n"
                                    "  return\n"
                                    "}\n";

/* Lowering gives it a stride that no float holds. */
static const char indexing_text[] = "stagelink 1\n"
                                    "shader vertex\n"
                                    "in @index: i32 location=0\n"
                                    "out @value: f32 location=0\n"
                                    "uniform @table: [[f32; 16777217]; 2]\n"
                                    "function @main {\n"
                                    "  %index = load @index\n"
                                    "  %address = access @table, %index, 0\n"
                                    "  copy_memory @value, %address\n"
                                    "  return\n"
                                    "}\n";

static void record_string(FILE *results, char *text)
{
    fputs(text, results);
    slk_string_destroy(text);
}

static void record_shader(FILE *results, const slk_shader *shader)
{
    char *text;
    CHECK_OK(slk_shader_print(shader, &text, &error));
    record_string(results, text);
}

static void record_report(FILE *results, slk_report *report)
{
    for (uint32_t format = SLK_FORMAT_TEXT; format <= SLK_FORMAT_JSON; format++) {
        char *text;
        CHECK_OK(slk_report_print(report, format, &text, &error));
        record_string(results, text);
    }
    slk_report_destroy(report);
}

static void link_text(FILE *results, const slk_link_options *options)
{
    slk_shader *shaders[] = {parse_shader(vertex_text), parse_shader(fragment_text)};
    slk_report *report;
    record_shader(results, shaders[0]);
    CHECK_OK(slk_link_pipeline(shaders, 2, options, &report, &error));
    record_report(results, report);
    record_shader(results, shaders[0]);
    record_shader(results, shaders[1]);
    destroy_shaders(shaders, 2);
}

static void run_single_passes(FILE *results)
{
    slk_shader *shaders[] = {parse_shader(vertex_text), parse_shader(fragment_text), parse_shader(indexing_text)};
    CHECK_OK(slk_link_opt_varyings(shaders[0], shaders[1], NULL, &error));
    for (uint32_t i = 0; i < COUNT(shaders); i++) {
        CHECK_OK(slk_lower_variables_scalar(shaders[i], SLK_REGISTERS_LOWER_IO, NULL, &error));
        record_shader(results, shaders[i]);
    }
    destroy_shaders(shaders, COUNT(shaders));
}

static void link_example(FILE *results, const char *name, const slk_link_options *options)
{
    slk_spirv_module modules[] = {example_module(name, "vert"), example_module(name, "frag")};
    slk_spirv_inputs inputs = spirv_inputs(modules, 2);
    slk_spirv_outputs *outputs;
    slk_report *report;
    CHECK_OK(slk_link_spirv(&inputs, options, &outputs, &report, &error));
    record_report(results, report);
    for (uint32_t i = 0; i < 2; i++) {
        const uint32_t *words;
        size_t count;
        CHECK_OK(slk_spirv_outputs_get(outputs, i, &words, &count, &error));
        fwrite(words, sizeof *words, count, results);
        free_module(modules[i]);
    }
    slk_spirv_outputs_destroy(outputs);
}

struct bytes {
    char *data;
    size_t size;
};

/* Every result, end to end. */
static struct bytes run_all(void)
{
    static const char *const examples[] = {"basic", "16bit", "64bit", "dependent", "hoisting", "uniforms"};
    slk_link_options options = {.size = sizeof options, .flags = SLK_LINK_MOVE_CODE | SLK_LINK_SHARED_RESOURCES};
    struct bytes bytes;
    FILE *results = open_memstream(&bytes.data, &bytes.size);
    CHECK(results);
    link_text(results, NULL);
    link_text(results, &options);
    run_single_passes(results);
    for (uint32_t i = 0; i < COUNT(examples); i++)
        link_example(results, examples[i], &options);
    CHECK(fclose(results) == 0);
    return bytes;
}

/* Traps and flushing are set where the processor has them. */
static void check_environment(struct bytes expected, int rounding, bool traps, bool flushes)
{
    CHECK(fesetenv(FE_DFL_ENV) == 0 && fesetround(rounding) == 0);
    if (flushes)
        write_control(read_control() | FLUSH_DENORMALS);
    if (traps) {
        feenableexcept(FE_ALL_EXCEPT);
        write_control(read_control() & ~DENORMAL_MASK);
    } else if (flushes) {
        /* The caller's own flags must survive too. */
        feraiseexcept(FE_DIVBYZERO);
    }
    unsigned control = read_control();
    int enabled = fegetexcept(), raised = fetestexcept(FE_ALL_EXCEPT);

    struct bytes found = run_all();
    CHECK_EQ(read_control(), control);
    CHECK_EQ(fegetround(), rounding);
    CHECK_EQ(fegetexcept(), enabled);
    CHECK_EQ(fetestexcept(FE_ALL_EXCEPT), raised);
    if (found.size != expected.size || memcmp(found.data, expected.data, found.size) != 0)
        FAIL("the results differ with rounding %#x, traps %d and flushing %d", (unsigned)rounding, traps, flushes);
    free(found.data);
}

int main(void)
{
    static const int roundings[] = {FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};
    struct bytes expected = run_all();
    CHECK_CONTAINS(expected.data, "0.33333334");
    CHECK_CONTAINS(expected.data, "-0.03333333333333333");
    CHECK_CONTAINS(expected.data, "16777216.0");
    for (uint32_t i = 0; i < 4 * COUNT(roundings); i++)
        check_environment(expected, roundings[i / 4], i & 1, i & 2);
    free(expected.data);
    return 0;
}
