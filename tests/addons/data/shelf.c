#include "shelf.h"

#include <lamina/base/number.h>

#include <string.h>

enum {
    MOST_FILES = 400,
    TEXT_BYTES = 1 << 15,
};

static lam_file files[MOST_FILES];
static uint32_t file_count;

void shelf_clear(void) {
    file_count = 0;
}

static uint32_t find(const char *path) {
    uint32_t at = 0;
    while (at < file_count && strcmp(files[at].path, path) != 0) {
        at++;
    }
    return at;
}

void shelf_put(const char *path, const char *text) {
    const uint32_t at = find(path);
    REQUIRE(at < MOST_FILES);
    files[at] = (lam_file){path, text};
    file_count += at == file_count;
}

static lam_status load(void *user, const char *path, lam_writer *bytes, lam_error *error) {
    (void)user;
    const uint32_t at = find(path);
    if (at == file_count || !files[at].text) {
        return lam_error_set(error, LAM_NOT_FOUND, "it is not on the shelf");
    }
    lam_write_bytes(bytes, files[at].text, strlen(files[at].text));
    return LAM_OK;
}

lam_loader shelf_loader(void) {
    return (lam_loader){load};
}

lam_world *standard_world(const lam_allocator *allocator) {
    const lam_world_def def = {.layers = lam_layers_standard(),
                               .allocator = allocator ? *allocator : (lam_allocator){0}};
    return lam_world_create(&def, NULL);
}

void write_tree(lam_writer *text, const lam_value *value) {
    if (value->kind == LAM_VALUE_NOTHING || value->kind == LAM_VALUE_SCALAR) {
        lam_write_text(text, "%s", value->text ? value->text : "~");
        return;
    }
    const bool is_map = value->kind == LAM_VALUE_MAP;
    lam_write_text(text, "%c", is_map ? '{' : '[');
    for (uint32_t i = 0; i < value->count; i++) {
        lam_write_text(text, "%s%s%s", i > 0 ? "," : "", is_map ? value->items[i].key : "",
                       is_map ? ":" : "");
        write_tree(text, &value->items[i]);
    }
    lam_write_text(text, "%c", is_map ? '}' : ']');
}

static const char *settle(lam_draft *draft, const lam_value *root, char kept[TEXT_BYTES]) {
    lam_writer text = {0};
    lam_draft_write_faults(draft, &text);
    if (root) {
        write_tree(&text, root);
    }
    lam_format(kept, TEXT_BYTES, "%s", (const char *)text.bytes);
    lam_writer_release(&text);
    lam_draft_release(draft);
    return kept;
}

const char *parsed_bytes(const char *path, const void *bytes, size_t size) {
    static char kept[TEXT_BYTES];
    lam_draft draft = {0};
    return settle(&draft, lam_data_parse(&draft, &(lam_file){path, bytes, size}), kept);
}

const char *parsed(const char *path, const char *text) {
    return parsed_bytes(path, text, 0);
}

const char *checked_with(const lam_data_check_def *def) {
    static char kept[TEXT_BYTES];
    lam_draft draft = {.loader = shelf_loader()};
    const lam_data_verdict verdict = lam_data_check(&draft, def);
    CHECK_INT(verdict.passed, lam_draft_error(&draft, NULL) == LAM_OK);
    return settle(&draft, NULL, kept);
}

const char *checked(const char *text) {
    shelf_put("a.yaml", text);
    return checked_with(&(lam_data_check_def){"a.yaml"});
}

float trait_of(lam_world *world, lam_agent agent, const char *name) {
    return lam_fact_get_float(world, agent, lam_fact_find(world, name));
}
