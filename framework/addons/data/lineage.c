/* Following `extends` from file to file. */
#include "resolve.h"

#include <lamina/base/number.h>

#include <string.h>

enum {
    MAX_GENERATIONS = 32
};

typedef struct family {
    lam_draft *draft;
    lami_lineage *lineage;
    const char *paths[LAM_DATA_MAX_FILES]; /* all that were reached */
    uint32_t path_count;
    const char *chain[MAX_GENERATIONS]; /* each extends the next */
    uint32_t depth;
} family;

static void visit(family *files, const lam_file *file);

static bool closes_cycle(family *files, const lam_value *name, const char *path) {
    uint32_t first = 0;
    while (first < files->depth && strcmp(files->chain[first], path) != 0) {
        first++;
    }
    if (first == files->depth) {
        return false;
    }
    char cycle[LAM_ERROR_LENGTH] = "";
    for (uint32_t i = first; i <= files->depth; i++) {
        const char *link = i < files->depth ? files->chain[i] : path;
        const char *folder_end = strrchr(link, '/');
        const size_t used = strlen(cycle);
        lam_format(cycle + used, sizeof cycle - used, "%s%s", i > first ? " -> " : "",
                   folder_end ? folder_end + 1 : link);
    }
    lam_draft_fault_at(files->draft, name->place, LAM_INVALID, "'extends' makes a cycle: %s",
                       cycle);
    return true;
}

static void visit_parent(family *files, const lam_value *name) {
    lam_file parent;
    if (!lam_draft_load(files->draft, name, &parent)) {
        if (name->kind == LAM_VALUE_SCALAR && *name->text && !strpbrk(name->text, "./\\")) {
            lam_draft_fault_at(files->draft, name->place, LAM_NOT_FOUND,
                               "'extends' takes a file's whole name, such as '%s.yaml'",
                               name->text);
        }
        return;
    }
    if (closes_cycle(files, name, parent.path)) {
        return;
    }
    for (uint32_t i = 0; i < files->path_count; i++) {
        if (strcmp(files->paths[i], parent.path) == 0) {
            return;
        }
    }
    if (files->depth == MAX_GENERATIONS || files->path_count == LAM_DATA_MAX_FILES) {
        lam_draft_fault_at(files->draft, name->place, LAM_LIMIT,
                           "'extends' leads through more than %d generations, or %d files in all",
                           MAX_GENERATIONS, LAM_DATA_MAX_FILES);
        return;
    }
    visit(files, &parent);
}

static bool is_map(lam_draft *draft, const lam_value *root) {
    if (root->kind == LAM_VALUE_NOTHING) {
        lam_draft_fault_at(draft, root->place, LAM_INVALID, "the file is empty");
    } else if (root->kind != LAM_VALUE_MAP) {
        const bool is_cramped = root->kind == LAM_VALUE_SCALAR && strchr(root->text, ':');
        lam_draft_fault_at(draft, root->place, LAM_INVALID,
                           "the file must be a map of 'key: value' lines, but is %s%s",
                           lam_value_kind_text(root->kind),
                           is_cramped ? "; put a space after each colon" : "");
    }
    return root->kind == LAM_VALUE_MAP;
}

static void visit(family *files, const lam_file *file) {
    const char *path = file->path ? file->path : "";
    files->paths[files->path_count++] = path;
    const lam_value *root = lam_data_parse(files->draft, file);
    if (!root || !is_map(files->draft, root)) {
        return;
    }
    const lam_value *parents = lam_value_find(root, "extends");
    files->chain[files->depth++] = path;
    if (parents && parents->count > MAX_GENERATIONS) {
        lam_draft_fault_at(files->draft, parents->key_place, LAM_LIMIT,
                           "a file extends %d others at most", MAX_GENERATIONS);
    } else if (parents && parents->kind == LAM_VALUE_LIST) {
        for (uint32_t i = 0; i < parents->count; i++) {
            visit_parent(files, &parents->items[i]);
        }
    } else if (parents && parents->kind != LAM_VALUE_NOTHING) {
        visit_parent(files, parents);
    }
    files->depth--;
    files->lineage->roots[files->lineage->count++] = root;
}

bool lami_lineage_load(lam_draft *draft, const lam_file *file, lami_lineage *lineage) {
    const uint32_t failures = draft->failures;
    lineage->count = 0;
    family files = {draft, lineage};
    visit(&files, file);
    return draft->failures == failures;
}

const lam_value *lami_lineage_find(const lami_lineage *lineage, const char *key) {
    const lam_value *found = NULL;
    for (uint32_t i = lineage->count; !found && i-- > 0;) {
        found = lam_value_find(lineage->roots[i], key);
    }
    return found;
}

bool lami_load_path(lam_draft *draft, const char *path, lam_file *file) {
    return lam_draft_load(draft, &(lam_value){LAM_VALUE_SCALAR, .text = path ? path : ""}, file);
}
