/* Choosing a file's format, and reading files from the disk. */
#include "parse.h"

#include <lamina/addons/data/tiled.h>
#include <lamina/base/text.h>

#include <lamina/core/resource.h>

#include <errno.h>
#include <stdio.h>
#include <string.h>

/* In lower case; "" if there is none. */
static lam_word extension_of(const char *path) {
    lam_word extension = {""};
    const char *dot = strrchr(path, '.');
    if (dot && !strpbrk(dot, "/\\") && strlen(dot) < sizeof extension.text) {
        for (char *end = extension.text; *++dot; end++) {
            *end = (char)(*dot >= 'A' && *dot <= 'Z' ? *dot - 'A' + 'a' : *dot);
        }
    }
    return extension;
}

bool lami_path_has_extension(const char *path, const char *extension) {
    const lam_word own = extension_of(path);
    return strcmp(own.text, extension) == 0;
}

lam_status lam_data_format_register(lam_world *world, const lam_data_format *format) {
    if (!format || !format->extension || !format->parse || strchr(format->extension, '.')) {
        return lam_world_report(world, LAM_INVALID,
                                "a format needs `parse`, and an extension without the dot");
    }
    return lam_code_register(world, LAM_FORMAT_CODE, format->extension, format, sizeof *format);
}

typedef void text_parser(lami_tree *tree, const char *path, char *text);

#ifdef LAMI_HAS_YAML
static text_parser *const yaml_parser = lami_yaml_parse;
#else
static text_parser *const yaml_parser = NULL;
#endif
#ifdef LAMI_HAS_JSON
static text_parser *const json_parser = lami_json_parse;
#else
static text_parser *const json_parser = NULL;
#endif

static const lam_value *parse_text(lam_draft *draft, const lam_file *file) {
    const lam_place start = {file->path, 1, 1};
    if (lami_path_has_extension(file->path, "lua")) {
        lam_draft_fault_at(draft, start, LAM_UNSUPPORTED,
                           "reading a Lua file takes the Lua add-on, which this world lacks");
        return NULL;
    }
    const bool is_json =
        lami_path_has_extension(file->path, "json") || lami_path_has_extension(file->path, "jsonc");
    text_parser *parse = is_json ? json_parser : yaml_parser;
    if (!parse) {
        lam_draft_fault_at(draft, start, LAM_UNSUPPORTED, "%s was left out of this build",
                           is_json ? "JSON" : "YAML");
        return NULL;
    }
    char *text = lam_text_decode(draft, file, SIZE_MAX);
    if (!text) {
        return NULL;
    }
    if (strncmp(text, "{\\rtf", strlen("{\\rtf")) == 0) {
        lam_draft_fault_at(draft, start, LAM_INVALID, "this is rich text; save it as plain text");
        return NULL;
    }
    if (strncmp(text, "```", strlen("```")) == 0) {
        lam_draft_fault_at(draft, start, LAM_INVALID,
                           "this is a Markdown fence; delete it, and the one at the end");
        return NULL;
    }
    const uint32_t failures = draft->failures;
    lami_tree tree = {draft};
    parse(&tree, file->path, text);
    if (!tree.root && draft->failures == failures) {
        lami_tree_put(&tree, &(lami_node){{LAM_VALUE_NOTHING, .place = start}});
    }
    lami_tree_release(&tree);
    return tree.root;
}

const lam_value *lam_data_parse(lam_draft *draft, const lam_file *file) {
    if (!file || !file->text) {
        lam_draft_fault_at(draft, (lam_place){0}, LAM_INVALID, "a file needs its `text`");
        return NULL;
    }
    const char *path = file->path ? file->path : "(text)";
    const lam_file whole = {lam_draft_copy(draft, path, strlen(path)), file->text,
                            file->size > 0 ? file->size : strlen(file->text)};
    if (!whole.path) {
        return NULL;
    }
    if (whole.size > LAM_DATA_MAX_BYTES) {
        lam_draft_fault_at(draft, (lam_place){path, 1, 1}, LAM_LIMIT,
                           "the file is larger than %d MiB", LAM_DATA_MAX_BYTES >> 20);
        return NULL;
    }
    const uint32_t failures = draft->failures;
    const lam_word extension = extension_of(path);
    const lam_data_format *format =
        *extension.text ? lam_draft_find(draft, LAM_FORMAT_CODE, extension.text, NULL) : NULL;
    const lam_value *root =
        format ? format->parse(format->user, draft, &whole) : parse_text(draft, &whole);
    if (!root && draft->failures == failures) {
        lam_draft_fault_at(draft, (lam_place){path, 1, 1}, LAM_INVALID,
                           "its format could not read the file, and gave no reason");
    }
    return draft->failures == failures ? root : NULL;
}

/* Not strerror(), whose words change with the locale. */
static lam_status refuse(lam_error *error, const char *path, int number) {
    const char *why = number == ENOENT || number == ENOTDIR ? "there is no such file"
                      : number == EISDIR                    ? "it is a folder"
                      : number == EACCES                    ? "permission is denied"
                                                            : "the system refused";
    return lam_error_set(error, number == ENOENT ? LAM_NOT_FOUND : LAM_UNSUPPORTED,
                         "cannot read '%s': %s", path, why);
}

static lam_status load_at_most(size_t most, const char *path, lam_writer *bytes, lam_error *error) {
    FILE *file = fopen(path, "rb");
    if (!file) {
        return refuse(error, path, errno);
    }
    char block[4096];
    size_t total = 0;
    for (size_t size = sizeof block; size == sizeof block && total <= most;) {
        size = fread(block, 1, sizeof block, file);
        lam_write_bytes(bytes, block, size);
        total += size;
    }
    const lam_status status = ferror(file) ? refuse(error, path, errno) : LAM_OK;
    fclose(file);
    if (total > most) {
        return lam_error_set(error, LAM_LIMIT, "cannot read '%s': it is larger than %zu MiB", path,
                             most >> 20);
    }
    return bytes->failed ? lam_error_set(error, LAM_NO_MEMORY, "out of memory for '%s'", path)
                         : status;
}

static lam_status load_from_disk(void *user, const char *path, lam_writer *bytes,
                                 lam_error *error) {
    (void)user;
    return load_at_most(LAM_DATA_MAX_BYTES, path, bytes, error);
}

lam_status lami_load_large_from_disk(void *user, const char *path, lam_writer *bytes,
                                     lam_error *error) {
    (void)user;
    return load_at_most(LAM_TILED_MAX_BYTES, path, bytes, error);
}

lam_loader lam_data_disk(void) {
    return (lam_loader){load_from_disk};
}
