/* A draft's memory, its origins, and the files that it loads. */
#include <lamina/base/draft.h>
#include <lamina/base/path.h>

#include <string.h>

typedef struct lam_draft_origin {
    const char *begin;
    size_t size;
    lam_place place;
    bool is_text;
    struct lam_draft_origin *next;
} draft_origin;

void lam_draft_release(lam_draft *draft) {
    lam_arena_release(&draft->arena);
    *draft = (lam_draft){draft->arena, draft->loader, draft->registry, draft->lenient};
}

void *lam_draft_allocate(lam_draft *draft, size_t count, size_t size) {
    void *block = lam_arena_allocate(&draft->arena, count, size);
    if (!block) {
        draft->out_of_memory = true;
        draft->failures++;
    }
    return block;
}

char *lam_draft_copy(lam_draft *draft, const char *text, size_t length) {
    char *copy = lam_draft_allocate(draft, length + 1, 1);
    return copy && length > 0 ? memcpy(copy, text, length) : copy;
}

static void add_origin(lam_draft *draft, draft_origin origin) {
    draft_origin *added = origin.begin ? lam_draft_allocate(draft, 1, sizeof *added) : NULL;
    if (added) {
        *added = origin;
        added->next = draft->origins;
        draft->origins = added;
    }
}

void lam_draft_mark(lam_draft *draft, const void *address, size_t size, lam_place place) {
    add_origin(draft, (draft_origin){address, size, place});
}

void lam_draft_mark_text(lam_draft *draft, const char *text, lam_place place) {
    add_origin(draft, (draft_origin){text, text ? strlen(text) + 1 : 0, place, true});
}

/* The lines of a text are taken to be indented alike, as a block's are. */
static lam_place place_within(const draft_origin *origin, size_t offset) {
    lam_place place = origin->place;
    for (size_t i = 0; origin->is_text && place.column > 0 && i < offset; i++) {
        if (origin->begin[i] == '\n') {
            place.line++;
            place.column = origin->place.column;
        } else {
            place.column += ((unsigned char)origin->begin[i] & 0xC0U) != 0x80U;
        }
    }
    return place;
}

lam_place lam_draft_place(const lam_draft *draft, const void *about) {
    const draft_origin *best = NULL;
    for (const draft_origin *origin = draft->origins; about && origin; origin = origin->next) {
        if ((uintptr_t)about - (uintptr_t)origin->begin < origin->size &&
            (!best || origin->size < best->size)) {
            best = origin;
        }
    }
    return best ? place_within(best, (uintptr_t)about - (uintptr_t)best->begin) : (lam_place){0};
}

const void *lam_draft_find(const lam_draft *draft, const char *kind, const char *name,
                           lam_hint *hint) {
    const lam_registry *registry = &draft->registry;
    return registry->find ? registry->find(registry->user, kind, name, hint) : NULL;
}

bool lam_draft_load(lam_draft *draft, const lam_value *name, lam_file *file) {
    if (name->kind != LAM_VALUE_SCALAR || !*name->text) {
        lam_draft_fault_at(draft, name->place, LAM_INVALID, "expected the name of a file");
        return false;
    }
    const char *path = lam_path_beside(draft, name->place.file, name->text);
    if (!path) {
        return false;
    }
    if (!draft->loader.load) {
        lam_draft_fault_at(draft, name->place, LAM_UNSUPPORTED,
                           "cannot read '%s': no loader was given", path);
        return false;
    }
    lam_writer bytes = {draft->arena.allocator};
    lam_error error = {LAM_OK, "the loader gave no reason"};
    const lam_status status = draft->loader.load(draft->loader.user, path, &bytes, &error);
    const char *text = NULL;
    if (bytes.failed) {
        lam_draft_fault_at(draft, name->place, LAM_NO_MEMORY, "out of memory for '%s'", path);
    } else if (status != LAM_OK && strstr(error.message, path)) {
        lam_draft_fault_at(draft, name->place, status, "%s", error.message);
    } else if (status != LAM_OK) {
        lam_draft_fault_at(draft, name->place, status, "cannot read '%s': %s", path, error.message);
    } else {
        text = lam_draft_copy(draft, (const char *)bytes.bytes, bytes.size);
    }
    if (text) {
        *file = (lam_file){path, text, bytes.size};
        lam_draft_mark(draft, path, 1, name->place);
    }
    lam_writer_release(&bytes);
    return text != NULL;
}
