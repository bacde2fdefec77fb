/* Tiled's files: telling their format and kind, and reading each once. */
#include "reader.h"

#include <lamina/base/path.h>
#include <lamina/base/text.h>

#include <string.h>

#define BLANKS " \t\n"

enum {
    /* A map names a template, which names a tileset, whose shapes may name a template. */
    MOST_DEPTH = 16
};

static const char *skip_blanks(const char *text) {
    return text + strspn(text, BLANKS);
}

/* Past the string that begins here, or else the character. */
static const char *skip_token(const char *text) {
    if (*text++ != '"') {
        return text;
    }
    while (*text && *text != '"' && *text != '\n') {
        text += *text == '\\' && text[1] ? 2 : 1;
    }
    return text + (*text == '"');
}

static bool begins_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* The value, if this quoted key begins here; or NULL. */
static const char *value_of(const char *text, const char *key) {
    const char *colon =
        *text == '"' && begins_with(text, key) ? skip_blanks(text + strlen(key)) : "";
    return *colon == ':' ? skip_blanks(colon + 1) : NULL;
}

#ifdef LAMI_HAS_JSON
/* The bracket that opens the next list of cells, or NULL. */
static const char *find_cell_list(const char *text, size_t *length) {
    for (; *text; text = skip_token(text)) {
        const char *value = value_of(text, "\"data\"");
        *length = value && *value == '[' ? strcspn(value + 1, "[]{}\"/") : 0;
        if (*length > 0 && value[*length + 1] == ']') {
            return value;
        }
    }
    return NULL;
}

/* A value for each cell would take twenty times the memory of the cells. So their lists are set
 * aside as text, and the parser sees empty ones in the same places. */
static bool set_cells_aside(lam_draft *draft, const char *path, char *text,
                            lami_tiled_document *document) {
    size_t length = 0;
    for (const char *at = text; (at = find_cell_list(at, &length)) != NULL; at += length) {
        document->list_count++;
    }
    lami_cell_list *lists = lam_draft_allocate(draft, document->list_count, sizeof *lists);
    lami_cursor cursor = {text, {path, 1, 1}};
    for (uint32_t i = 0; lists && i < document->list_count; i++) {
        const char *bracket = find_cell_list(cursor.at, &length);
        if (!bracket) {
            break;
        }
        while (cursor.at < bracket) {
            lami_cursor_step(&cursor);
        }
        char *inside = text + (bracket - text) + 1;
        lists[i] = (lami_cell_list){cursor.place, lam_draft_copy(draft, inside, length)};
        if (!lists[i].text) {
            return false;
        }
        for (size_t j = 0; j < length; j++) {
            inside[j] = (char)(inside[j] == '\n' ? '\n' : ' ');
        }
    }
    document->lists = lists;
    return lists != NULL;
}

/* Old versions give no `type`. */
static const char *kind_of_json(const lam_value *root) {
    const lam_value *type = lam_value_find(root, "type");
    if (type && type->text) {
        return type->text;
    }
    return lam_value_find(root, "layers")      ? "map"
           : lam_value_find(root, "object")    ? "template"
           : lam_value_find(root, "tilewidth") ? "tileset"
                                               : "";
}

static void parse_json(lam_draft *draft, const char *path, char *text,
                       lami_tiled_document *document) {
    if (set_cells_aside(draft, path, text, document)) {
        lami_tree tree = {draft};
        lami_json_parse(&tree, path, text);
        lami_tree_release(&tree);
        document->root = tree.root;
        document->kind = kind_of_json(tree.root);
    }
}
#endif

static void parse_text(lami_tiled_reader *reader, const char *path, char *text,
                       lami_tiled_document *document) {
    const bool is_xml = *skip_blanks(text) == '<';
#ifdef LAMI_HAS_XML
    if (is_xml) {
        document->root = lami_xml_parse(reader->draft, path, text, &reader->values);
        document->kind = document->root ? document->root->label : "";
        return;
    }
#endif
#ifdef LAMI_HAS_JSON
    if (!is_xml) {
        parse_json(reader->draft, path, text, document);
        return;
    }
#endif
    (void)document;
    lam_draft_fault_at(reader->draft, (lam_place){path, 1, 1}, LAM_UNSUPPORTED,
                       "%s was left out of this build", is_xml ? "XML" : "JSON");
}

/* What else the editor saves, or NULL. */
static const char *other_kind(const char *path) {
    return lami_path_has_extension(path, "world")           ? "world"
           : lami_path_has_extension(path, "tiled-project") ? "project"
                                                            : NULL;
}

bool lami_tiled_parse(lami_tiled_reader *reader, const lam_file *file,
                      lami_tiled_document *document) {
    lam_draft *draft = reader->draft;
    const uint32_t failures = draft->failures;
    const char *given = file->path ? file->path : "(text)";
    const lam_place start = {lam_draft_copy(draft, given, strlen(given)), 1, 1};
    *document = (lami_tiled_document){.kind = ""};
    reader->bytes += file->size > 0 ? file->size : strlen(file->text);
    if (reader->bytes > LAM_TILED_MAX_BYTES) {
        lam_draft_fault_at(draft, start, LAM_LIMIT, "a map's files may have %d MiB in all",
                           LAM_TILED_MAX_BYTES >> 20);
        return false;
    }
    if (other_kind(given)) {
        lam_draft_fault_at(draft, start, LAM_UNSUPPORTED,
                           "a Tiled %s is not supported; name one of its maps", other_kind(given));
        return false;
    }
    char *text = start.file ? lam_text_decode(draft, file, LAM_TILED_MAX_BYTES) : NULL;
    if (text && lami_is_one_of(*skip_blanks(text), "<{/")) {
        parse_text(reader, start.file, text, document);
    }
    if (!document->root && draft->failures == failures) {
        lam_draft_fault_at(draft, start, LAM_BAD_DATA, "this file is %s",
                           text && *skip_blanks(text) ? "neither XML nor JSON, as Tiled's are"
                                                      : "empty");
    }
    return document->root && draft->failures == failures;
}

bool lami_tiled_expect(lami_tiled_reader *reader, const lami_tiled_document *document,
                       const char *kind) {
    const bool is_right = strcmp(document->kind, kind) == 0;
    if (!is_right) {
        lam_draft_fault_at(reader->draft, document->root->place, LAM_BAD_DATA,
                           "expected a Tiled %s, but this file holds %s%s", kind,
                           *document->kind ? "a " : "something else", document->kind);
    }
    return is_right;
}

static const void *read_source(lami_tiled_reader *reader, const lam_value *name, const char *kind,
                               lami_tiled_read_root *read) {
    lam_draft *draft = reader->draft;
    const uint32_t known = draft->fault_count;
    lam_file file;
    if (!lam_draft_load(draft, name, &file)) {
        if (draft->fault_count > known && !draft->out_of_memory) {
            const lam_fault why = draft->faults[--draft->fault_count];
            lam_draft_fault_at(draft, why.place, why.status, "%s '%s': %s", kind, name->text,
                               why.message);
        }
        return NULL;
    }
    lami_tiled_document document;
    const uint32_t failures = draft->failures;
    if (!lami_tiled_parse(reader, &file, &document) ||
        !lami_tiled_expect(reader, &document, kind)) {
        return NULL;
    }
    const void *contents = read(reader, document.root);
    return draft->failures == failures ? contents : NULL;
}

const void *lami_tiled_open(lami_tiled_reader *reader, const lam_value *name, const char *kind,
                            lami_tiled_read_root *read) {
    lam_draft *draft = reader->draft;
    const char *path = lam_path_beside(draft, name->place.file, name->text ? name->text : "");
    if (!path || reader->bytes > LAM_TILED_MAX_BYTES || reader->values > LAM_TILED_MAX_VALUES) {
        return NULL;
    }
    for (const lami_tiled_source *source = reader->sources; source; source = source->next) {
        if (strcmp(source->path, path) != 0 || strcmp(source->kind, kind) != 0) {
            continue;
        }
        if (source->busy) {
            lam_draft_fault_at(draft, name->place, LAM_BAD_DATA, "%s '%s' leads back to itself",
                               kind, name->text);
        }
        return source->contents;
    }
    if (reader->source_count == LAM_TILED_MAX_FILES || reader->source_depth == MOST_DEPTH) {
        lam_draft_fault_at(draft, name->place, LAM_LIMIT,
                           "a map may use %d tilesets and templates at most, %d deep",
                           LAM_TILED_MAX_FILES, MOST_DEPTH);
        return NULL;
    }
    lami_tiled_source *source = lam_draft_allocate(draft, 1, sizeof *source);
    if (!source) {
        return NULL;
    }
    *source = (lami_tiled_source){path, kind, .busy = true, .next = reader->sources};
    reader->sources = source;
    reader->source_count++;
    reader->source_depth++;
    source->contents = read_source(reader, name, kind, read);
    reader->source_depth--;
    source->busy = false;
    return source->contents;
}

/* By the outermost keys alone, so that a damaged file is still known. */
static bool has_tiled_keys(const char *text) {
    int32_t depth = 0;
    for (; *text; text = skip_token(text)) {
        depth += lami_is_one_of(*text, "{[") - lami_is_one_of(*text, "}]");
        if (depth != 1) {
            continue;
        }
        const char *type = value_of(text, "\"type\"");
        if (value_of(text, "\"tilewidth\"") || value_of(text, "\"tilesets\"") ||
            value_of(text, "\"compressionlevel\"") || value_of(text, "\"infinite\"") ||
            (type && begins_with(type, "\"template\""))) {
            return true;
        }
    }
    return false;
}

bool lam_tiled_recognize(lam_draft *draft, const lam_file *file) {
    static const char *const extensions[] = {"tmx", "tmj", "tsx", "tsj", "tx", "tj"};
    if (!draft || !file || !file->text) {
        return false;
    }
    for (uint32_t i = 0; file->path && i < LAM_COUNT(extensions); i++) {
        if (lami_path_has_extension(file->path, extensions[i]) || other_kind(file->path)) {
            return true;
        }
    }
    lam_draft scratch = {{draft->arena.allocator}};
    const char *text = lam_text_decode(&scratch, file, LAM_TILED_MAX_BYTES);
    const char *start = text ? skip_blanks(text) : "";
    const bool is_tiled = begins_with(start, "<?xml") || begins_with(start, "<map") ||
                          (lami_is_one_of(*start, "{/") && has_tiled_keys(start));
    if (scratch.out_of_memory) {
        lami_draft_starve(draft);
    }
    lam_draft_release(&scratch);
    return is_tiled;
}

lam_loader lam_tiled_disk(void) {
    return (lam_loader){lami_load_large_from_disk};
}
