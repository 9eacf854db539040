#include "settings.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#define FILE_NAME "vk_layer_settings.txt"
#define FILE_PREFIX "stagelink_link."

// A parser stores the value and returns NULL, or leaves the field alone and says what it expected.
typedef const char *parser(const char *text, void *field);

static int index_of(const char *text, const char *const *words, int count)
{
    while (--count >= 0 && strcasecmp(text, words[count]) != 0) {}
    return count;
}

static const char *parse_switch(const char *text, void *field)
{
    static const char *const words[] = {"false", "true", "0", "1"};
    const int index = index_of(text, words, COUNT(words));
    if (index < 0)
        return "true or false";
    *(bool *)field = index % 2;
    return NULL;
}

static const char *parse_log_level(const char *text, void *field)
{
    static const char *const words[] = {
        [LOG_NONE] = "none", [LOG_SUMMARY] = "summary", [LOG_PIPELINES] = "pipelines", [LOG_REPORTS] = "reports"};
    const int index = index_of(text, words, COUNT(words));
    if (index < 0)
        return "none, summary, pipelines or reports";
    *(enum log_level *)field = index;
    return NULL;
}

const char *const COSTS_NAMES[] = {[SLK_COSTS_DESKTOP] = "desktop", [SLK_COSTS_SLOTS] = "slots"};

static const char *parse_costs(const char *text, void *field)
{
    const int index = index_of(text, COSTS_NAMES, COUNT(COSTS_NAMES));
    if (index < 0)
        return "desktop or slots";
    *(uint32_t *)field = index;
    return NULL;
}

// Reads the digits at *text, if there are any, and steps past them.
static bool take_number(const char **text, int base, uint64_t *number)
{
    if (!isxdigit((unsigned char)**text))
        return false;
    char *end;
    errno = 0;
    *number = strtoull(*text, &end, base);
    const bool taken = end != *text && errno == 0;
    *text = end;
    return taken;
}

static const char *parse_number(const char *text, void *field)
{
    uint64_t number;
    if (!take_number(&text, 10, &number) || *text || number > UINT32_MAX)
        return "a whole number below 2^32";
    *(struct optional_number *)field = (struct optional_number){true, (uint32_t)number};
    return NULL;
}

static bool take_range(const char *text, int base, struct range *field)
{
    struct range range;
    if (!take_number(&text, base, &range.first))
        return false;
    range.last = range.first;
    if (*text == '-') {
        range.last = UINT64_MAX;
        if (*++text && !take_number(&text, base, &range.last))
            return false;
    }
    if (*text || range.first > range.last)
        return false;
    *field = range;
    return true;
}

static const char *parse_range(const char *text, void *field)
{
    return take_range(text, 10, field) ? NULL : "a range such as 5, 5-20 or 5-";
}

static const char *parse_hashes(const char *text, void *field)
{
    return take_range(text, 16, field) ? NULL : "a range of hexadecimal numbers such as 0-7fffffffffffffff";
}

// Makes it absolute, since the application may change its folder later.
static const char *parse_path(const char *text, void *field)
{
    char path[PATH_MAX] = "";
    if (*text != '/' && getcwd(path, sizeof path - 1))
        strcat(path, "/");
    if (strlen(path) + strlen(text) >= sizeof path)
        return "a shorter path";
    strcpy(field, strcat(path, text));
    return NULL;
}

#define SETTING(name, parse) {#name, parse, offsetof(struct settings, name)}

static const struct setting {
    const char *name;
    parser *parse;
    size_t offset;
} SETTINGS[] = {
    SETTING(pack, parse_switch),
    SETTING(propagate, parse_switch),
    SETTING(pipeline_state, parse_switch),
    SETTING(move_code, parse_switch),
    SETTING(shared_resources, parse_switch),
    SETTING(allow_mismatch, parse_switch),
    SETTING(costs, parse_costs),
    SETTING(cost_budget, parse_number),
    SETTING(extra_slots, parse_number),
    SETTING(log, parse_log_level),
    SETTING(log_file, parse_path),
    SETTING(dump, parse_path),
    SETTING(range, parse_range),
    SETTING(hashes, parse_hashes),
};

// An empty value counts as not given.
static void apply(struct settings *settings, const struct setting *setting, const char *text, const char *source)
{
    const char *expected = text && *text ? setting->parse(text, (char *)settings + setting->offset) : NULL;
    if (expected)
        fprintf(stderr, "stagelink: %s: ignoring %s = %s: expected %s\n", source, setting->name, text, expected);
}

static const struct setting *setting_named(const char *name)
{
    for (size_t i = 0; i < COUNT(SETTINGS); i++)
        if (strcmp(SETTINGS[i].name, name) == 0)
            return &SETTINGS[i];
    return NULL;
}

static void apply_from_application(struct settings *settings, const VkLayerSettingEXT *given)
{
    const struct setting *setting = strcmp(given->pLayerName, LAYER_NAME) ? NULL : setting_named(given->pSettingName);
    if (!setting || given->valueCount == 0)
        return;
    char number[24];
    const char *text = number;
    switch (given->type) {
    case VK_LAYER_SETTING_TYPE_BOOL32_EXT:
    case VK_LAYER_SETTING_TYPE_UINT32_EXT: sprintf(number, "%" PRIu32, *(const uint32_t *)given->pValues); break;
    case VK_LAYER_SETTING_TYPE_INT32_EXT: sprintf(number, "%" PRId32, *(const int32_t *)given->pValues); break;
    case VK_LAYER_SETTING_TYPE_UINT64_EXT: sprintf(number, "%" PRIu64, *(const uint64_t *)given->pValues); break;
    case VK_LAYER_SETTING_TYPE_INT64_EXT: sprintf(number, "%" PRId64, *(const int64_t *)given->pValues); break;
    case VK_LAYER_SETTING_TYPE_STRING_EXT: text = *(const char *const *)given->pValues; break;
    default:
        fprintf(stderr, "stagelink: VK_EXT_layer_settings: ignoring %s: it has the wrong type\n", setting->name);
        return;
    }
    apply(settings, setting, text, "VK_EXT_layer_settings");
}

// Backwards, since the extension lets the first mention of a setting win.
static void read_application(struct settings *settings, const void *chain)
{
    const VkLayerSettingsCreateInfoEXT *info = find_in_chain(chain, VK_STRUCTURE_TYPE_LAYER_SETTINGS_CREATE_INFO_EXT);
    if (!info)
        return;
    read_application(settings, info->pNext);
    for (uint32_t i = info->settingCount; i > 0; i--)
        apply_from_application(settings, &info->pSettings[i - 1]);
}

// Looks where Khronos's layers do, in their order.
static FILE *open_file(char path[PATH_MAX])
{
    const char *data = secure_getenv("XDG_DATA_HOME"), *home = secure_getenv("HOME");
    if (data && *data)
        snprintf(path, PATH_MAX, "%s/vulkan/settings.d/" FILE_NAME, data);
    else
        snprintf(path, PATH_MAX, "%s/.local/share/vulkan/settings.d/" FILE_NAME, home ? home : "");
    FILE *file = fopen(path, "re");
    if (file)
        return file;

    const char *chosen = secure_getenv("VK_LAYER_SETTINGS_PATH");
    if (!chosen || !*chosen)
        return fopen(strcpy(path, FILE_NAME), "re");
    struct stat status;
    snprintf(path, PATH_MAX, "%s%s", chosen,
             stat(chosen, &status) == 0 && S_ISDIR(status.st_mode) ? "/" FILE_NAME : "");
    if (!(file = fopen(path, "re")))
        fprintf(stderr, "stagelink: cannot read %s: %m\n", path);
    return file;
}

static char *trim(char *text)
{
    for (char *end = text + strlen(text); end > text && isspace((unsigned char)end[-1]);)
        *--end = '\0';
    return text + strspn(text, " \t");
}

static void read_line(struct settings *settings, char *line, const char *path)
{
    line[strcspn(line, "#")] = '\0';
    char *value = line;
    const char *key = trim(strsep(&value, "="));
    if (strncmp(key, FILE_PREFIX, strlen(FILE_PREFIX)) != 0)
        return;
    const struct setting *setting = setting_named(key + strlen(FILE_PREFIX));
    if (setting && value)
        apply(settings, setting, trim(value), path);
    else
        fprintf(stderr, "stagelink: %s: ignoring %s: %s\n", path, key,
                value ? "no such setting" : "expected NAME = VALUE");
}

static void read_file(struct settings *settings)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    char path[PATH_MAX], *line = NULL;
    FILE *file = open_file(path);
    if (!file)
        return;
    size_t capacity = 0;
    for (ssize_t length; (length = getline(&line, &capacity, file)) > 0;) {
        if (strlen(line) != (size_t)length) {
            fprintf(stderr, "stagelink: cannot read %s: it is not UTF-8 text\n", path);
            break;
        }
        const size_t mark = strlen(byte_order_mark);
        read_line(settings, strncmp(line, byte_order_mark, mark) ? line : line + mark, path);
    }
    free(line);
    fclose(file);
}

static void read_environment(struct settings *settings, const char *prefix)
{
    for (size_t i = 0; i < COUNT(SETTINGS); i++) {
        char variable[64];
        snprintf(variable, sizeof variable, "%s%s", prefix, SETTINGS[i].name);
        // Not toupper, which follows the application's locale.
        for (char *letter = variable; *letter; letter++)
            if (*letter >= 'a' && *letter <= 'z')
                *letter += 'A' - 'a';
        apply(settings, &SETTINGS[i], secure_getenv(variable), variable);
    }
}

void read_settings(const VkInstanceCreateInfo *info, struct settings *settings)
{
    *settings = (struct settings){
        .pack = true,
        .propagate = true,
        .pipeline_state = true,
        .costs = SLK_COSTS_DESKTOP,
        .range = {0, UINT64_MAX},
        .hashes = {0, UINT64_MAX},
    };
    // Later sources win.
    read_application(settings, info->pNext);
    read_file(settings);
    read_environment(settings, "VK_LINK_");
    read_environment(settings, "VK_STAGELINK_LINK_");
}
