/* Links a vertex and a fragment shader: link basic/basic.vert.spv basic/basic.frag.spv */

#include <stagelink.h>
#include <stdio.h>

static int link_and_report(const slk_spirv_module modules[2])
{
    slk_spirv_inputs inputs = {.size = sizeof inputs, .modules = modules, .module_count = 2};
    slk_spirv_outputs *outputs;
    slk_report *report;
    slk_error *error;
    if (slk_link_spirv(&inputs, NULL, &outputs, &report, &error) != SLK_OK) {
        fprintf(stderr, "%s\n", slk_error_message(error));
        slk_error_destroy(error);
        return 1;
    }

    for (uint32_t i = 0; i < 2; i++) {
        const uint32_t *words; /* Ready for vkCreateShaderModule. */
        size_t count;
        if (slk_spirv_outputs_get(outputs, i, &words, &count, NULL) == SLK_OK)
            printf("%s: %zu words, was %zu\n", modules[i].name, count, modules[i].word_count);
    }
    char *text;
    if (slk_report_print(report, SLK_FORMAT_TEXT, &text, NULL) == SLK_OK) {
        fputs(text, stdout);
        slk_string_destroy(text);
    }
    slk_report_destroy(report);
    slk_spirv_outputs_destroy(outputs);
    return 0;
}

int main(int argc, char **argv)
{
    enum { MOST_WORDS = 1 << 22 }; /* The library's limit. */
    static uint32_t words[2][MOST_WORDS];
    slk_spirv_module modules[2];
    if (argc != 3) {
        fprintf(stderr, "usage: %s VERTEX.spv FRAGMENT.spv\n", argv[0]);
        return 2;
    }
    for (int i = 0; i < 2; i++) {
        FILE *file = fopen(argv[i + 1], "rb");
        if (!file) {
            perror(argv[i + 1]);
            return 1;
        }
        modules[i] = (slk_spirv_module){words[i], fread(words[i], 4, MOST_WORDS, file), argv[i + 1]};
        fclose(file);
    }
    return link_and_report(modules);
}
