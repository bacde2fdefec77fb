/* XML to a value tree, as reader.h lays it out. */
#include "reader.h"

#include <expat.h>
#include <string.h>

typedef struct open_element {
    lam_value value;
    uint32_t first;    /* of its items, among those waiting */
    size_t text_start; /* in the waiting text */
} open_element;

typedef struct builder {
    lam_draft *draft;
    XML_Parser parser;
    const char *text;
    lami_cursor cursor;
    uint64_t values;
    open_element open[LAM_VALUE_DEPTH];
    uint32_t depth;
    lam_value *waiting;
    uint32_t waiting_count, waiting_capacity;
    lam_writer characters;
    bool stopped;
} builder;

static void stop(builder *tree) {
    tree->stopped = true;
    XML_StopParser(tree->parser, XML_FALSE);
}

static lam_place seek(builder *tree, const char *target) {
    while (*tree->cursor.at && tree->cursor.at < target) {
        lami_cursor_step(&tree->cursor);
    }
    return tree->cursor.place;
}

static lam_place here(builder *tree) {
    const XML_Index index = XML_GetCurrentByteIndex(tree->parser);
    return seek(tree, tree->text + (index > 0 ? index : 0));
}

/* Expat gives no place for an attribute, but has found the tag well formed: so the next quote opens
 * the next value. */
static lam_place next_attribute_place(builder *tree) {
    const char *quote = tree->cursor.at + strcspn(tree->cursor.at, "\"'");
    const lam_place place = seek(tree, quote + 1);
    const char *end = *quote ? strchr(quote + 1, *quote) : NULL;
    seek(tree, end ? end + 1 : quote);
    return place;
}

static const char *copy(builder *tree, const char *text) {
    return lam_draft_copy(tree->draft, text, strlen(text));
}

static void add(builder *tree, const lam_value *value) {
    if (!value->key || !value->text) {
        stop(tree);
    } else if (++tree->values > LAM_TILED_MAX_VALUES) {
        lam_draft_fault_at(tree->draft, value->place, LAM_LIMIT,
                           "a map may have %d elements and attributes at most; if its tile layer "
                           "format is XML, choose CSV",
                           LAM_TILED_MAX_VALUES);
        stop(tree);
    } else if (!lam_reserve(&tree->draft->arena.allocator, &tree->waiting, &tree->waiting_capacity,
                            tree->waiting_count + 1, sizeof *value)) {
        lami_draft_starve(tree->draft);
        stop(tree);
    } else {
        tree->waiting[tree->waiting_count++] = *value;
    }
}

static void XMLCALL begin_element(void *user, const char *tag, const char **attributes) {
    builder *tree = user;
    if (tree->stopped) {
        return;
    }
    const lam_place place = here(tree);
    if (tree->depth == LAM_VALUE_DEPTH) {
        lam_draft_fault_at(tree->draft, place, LAM_LIMIT, "elements are nested more than %d deep",
                           LAM_VALUE_DEPTH);
        stop(tree);
        return;
    }
    const char *label = copy(tree, tag);
    tree->open[tree->depth++] = (open_element){
        {LAM_VALUE_MAP, .place = place, .key = label, .key_place = place, .label = label},
        tree->waiting_count,
        tree->characters.size,
    };
    const int given = XML_GetSpecifiedAttributeCount(tree->parser);
    for (int i = 0; i < given && !tree->stopped; i += 2) {
        lam_value attribute = {LAM_VALUE_SCALAR, .place = next_attribute_place(tree)};
        attribute.key = copy(tree, attributes[i]);
        attribute.text = copy(tree, attributes[i + 1]);
        add(tree, &attribute);
    }
}

static void XMLCALL take_characters(void *user, const char *text, int length) {
    builder *tree = user;
    if (tree->stopped || tree->depth == 0) {
        return;
    }
    open_element *top = &tree->open[tree->depth - 1];
    if (tree->characters.size == top->text_start) {
        top->value.key_place = here(tree);
    }
    lam_write_bytes(&tree->characters, text, (size_t)length);
    if (tree->characters.failed) {
        lami_draft_starve(tree->draft);
        stop(tree);
    }
}

static void XMLCALL end_element(void *user, const char *tag) {
    (void)tag;
    builder *tree = user;
    if (tree->stopped) {
        return;
    }
    open_element *top = &tree->open[--tree->depth];
    const size_t length = tree->characters.size - top->text_start;
    top->value.text = "";
    if (length > 0) {
        const char *text = (const char *)tree->characters.bytes + top->text_start;
        top->value.text = lam_draft_copy(tree->draft, text, length);
    }
    top->value.count = tree->waiting_count - top->first;
    if (top->value.count > 0) {
        lam_value *items = lam_draft_allocate(tree->draft, top->value.count, sizeof *items);
        if (!items) {
            stop(tree);
            return;
        }
        top->value.items =
            memcpy(items, tree->waiting + top->first, top->value.count * sizeof *items);
    }
    tree->waiting_count = top->first;
    tree->characters.size = top->text_start;
    add(tree, &top->value);
}

/* Old versions of Tiled name a DTD, which is never fetched. None defines anything itself, so
 * refusing that leaves no entity to expand. */
static void XMLCALL begin_doctype(void *user, const char *name, const char *system_id,
                                  const char *public_id, int has_definitions) {
    (void)name;
    (void)system_id;
    (void)public_id;
    builder *tree = user;
    if (has_definitions) {
        lam_draft_fault_at(tree->draft, here(tree), LAM_UNSUPPORTED,
                           "a DOCTYPE that defines entities or the like is not supported");
        stop(tree);
    }
}

static void report(builder *tree) {
    const enum XML_Error code = XML_GetErrorCode(tree->parser);
    const lam_value *open = tree->depth > 0 ? &tree->open[tree->depth - 1].value : NULL;
    const lam_place place = here(tree);
    const char *lookalike = lami_text_lookalike(tree->cursor.at);
    if (code == XML_ERROR_NO_MEMORY) {
        lami_draft_starve(tree->draft);
    } else if (open && open->label &&
               (code == XML_ERROR_NO_ELEMENTS || code == XML_ERROR_UNCLOSED_TOKEN)) {
        lam_draft_fault_at(tree->draft, place, LAM_BAD_DATA,
                           "the file ends within the <%s> of line %u; is it cut short?",
                           open->label, open->place.line);
    } else if (open && open->label && code == XML_ERROR_TAG_MISMATCH) {
        lam_draft_fault_at(tree->draft, place, LAM_BAD_DATA,
                           "the <%s> of line %u is not closed before this", open->label,
                           open->place.line);
    } else {
        lam_draft_fault_at(tree->draft, place, LAM_BAD_DATA, "not valid XML: %s",
                           lookalike ? lookalike : XML_ErrorString(code));
    }
}

const lam_value *lami_xml_parse(lam_draft *draft, const char *path, const char *text,
                                uint64_t *values) {
    builder tree = {
        .draft = draft,
        .parser = XML_ParserCreate("UTF-8"), /* whatever the file says, it has been decoded */
        .text = text + strspn(text, " \t\n"),
        .cursor = {text, {path, 1, 1}},
        .values = *values,
        .characters = {draft->arena.allocator},
    };
    if (!tree.parser) {
        lami_draft_starve(draft);
        return NULL;
    }
    XML_SetUserData(tree.parser, &tree);
    XML_SetElementHandler(tree.parser, begin_element, end_element);
    XML_SetCharacterDataHandler(tree.parser, take_characters);
    XML_SetStartDoctypeDeclHandler(tree.parser, begin_doctype);
    const bool parsed =
        XML_Parse(tree.parser, tree.text, (int)strlen(tree.text), XML_TRUE) == XML_STATUS_OK;
    if (!parsed && !tree.stopped) {
        report(&tree);
    }
    lam_value *root = parsed && !tree.stopped ? lam_draft_allocate(draft, 1, sizeof *root) : NULL;
    if (root && tree.waiting) {
        *root = tree.waiting[0];
    }
    *values = tree.values;
    XML_ParserFree(tree.parser);
    lam_writer_release(&tree.characters);
    lam_release(&draft->arena.allocator, tree.waiting, tree.waiting_capacity, sizeof *tree.waiting);
    return root;
}
