/* A classifier's names, asking it, and its archive. */
#include "../checks.h"
#include "classifier_parts.h"

#include <math.h>
#include <string.h>

lam_classifier *lami_classifier_create(const lam_allocator *allocator, lam_error *error) {
    lam_classifier *tree = lam_allocate(allocator, 1, sizeof *tree);
    if (!tree) {
        lam_error_set(error, LAM_NO_MEMORY, "out of memory for a classifier");
    } else if (allocator) {
        tree->arena.allocator = *allocator;
    }
    return tree;
}

void lam_classifier_destroy(lam_classifier *tree) {
    if (tree) {
        const lam_allocator allocator = tree->arena.allocator;
        lam_arena_release(&tree->arena);
        lam_release(&allocator, tree, 1, sizeof *tree);
    }
}

void *lami_classifier_allocate(lam_classifier *tree, size_t count, size_t size, lam_error *error) {
    void *block = lam_arena_allocate(&tree->arena, count, size);
    if (!block) {
        lam_error_set(error, LAM_NO_MEMORY, "out of memory for a classifier");
    }
    return block;
}

/* ---- Names ---- */

static const char *keep_name(lam_classifier *tree, const char *noun, const char *name,
                             lam_error *error) {
    const size_t length = name ? strlen(name) : 0;
    bool is_sound = length > 0 && length <= LAM_NAME_LENGTH;
    for (size_t i = 0; i < length; i++) {
        is_sound = is_sound && (uint8_t)name[i] >= ' ' && name[i] != '\x7F';
    }
    if (!is_sound) {
        lam_error_set(error, LAM_INVALID,
                      "each %s needs a name of 1 to %d bytes, with no control character", noun,
                      LAM_NAME_LENGTH);
        return NULL;
    }
    char *copy = lami_classifier_allocate(tree, length + 1, 1, error);
    return copy ? memcpy(copy, name, length + 1) : NULL;
}

bool lami_classifier_add_column(lam_classifier *tree, const char *name, lam_error *error) {
    const char *kept = keep_name(tree, "attribute", name, error);
    for (uint32_t i = 0; kept && i < tree->column_count; i++) {
        if (strcmp(tree->columns[i].name, kept) == 0) {
            lam_error_set(error, LAM_INVALID, "two attributes are named '%s'", kept);
            return false;
        }
    }
    tree->columns[tree->column_count++].name = kept;
    return kept != NULL;
}

bool lami_classifier_add_name(lam_classifier *tree, column *attribute, const char *name,
                              lam_error *error) {
    vocabulary *list = attribute ? &attribute->categories : &tree->labels;
    const char *owner = attribute ? attribute->name : "label_names";
    if (list->count == LAM_MAX_CLASSIFIER_NAMES) {
        lam_error_set(error, LAM_LIMIT, "'%s' lists more than %d names", owner,
                      LAM_MAX_CLASSIFIER_NAMES);
        return false;
    }
    const char *kept = keep_name(tree, attribute ? "category" : "label", name, error);
    for (uint32_t i = 0; kept && i < list->count; i++) {
        if (strcmp(list->names[i], kept) == 0) {
            lam_error_set(error, LAM_INVALID, "'%s' lists '%s' twice", owner, kept);
            return false;
        }
    }
    list->names[list->count++] = kept;
    return kept != NULL;
}

/* ---- Asking ---- */

/* The branch of a fork that a value answers to, counting from `first`; or `branch_count`. */
static uint32_t branch_of(const lam_classifier *tree, const node *fork, float value) {
    if (tree->columns[fork->attribute].categories.count == 0 && !isnan(value)) {
        return value > fork->threshold;
    }
    uint32_t branch = 0;
    while (branch < fork->branch_count &&
           (float)tree->nodes[fork->first + branch].answer != value) {
        branch++;
    }
    return branch;
}

lam_classifier_step lami_classifier_step(const lam_classifier *tree, const node *fork,
                                         uint32_t branch) {
    const column *asked = &tree->columns[fork->attribute];
    const uint32_t answer = tree->nodes[fork->first + branch].answer;
    return asked->categories.count > 0 ? (lam_classifier_step){fork->attribute, asked->name,
                                                               asked->categories.names[answer]}
                                       : (lam_classifier_step){fork->attribute, asked->name, NULL,
                                                               fork->threshold, answer == 1};
}

lam_classifier_verdict lam_classifier_decide(const lam_classifier *tree, const float *row) {
    const node *at = tree->nodes;
    while (at->branch_count > 0) {
        const uint32_t branch = branch_of(tree, at, row[at->attribute]);
        at = &tree->nodes[at->first + (branch < at->branch_count ? branch : at->usual)];
    }
    return (lam_classifier_verdict){
        at->label, tree->labels.names[at->label], at->examples, at->errors,
        (float)(at->examples - at->errors + 1) / (float)(at->examples + tree->labels.count)};
}

uint32_t lam_classifier_path(const lam_classifier *tree, const float *row,
                             lam_classifier_step steps[LAM_MAX_CLASSIFIER_DEPTH]) {
    uint32_t count = 0;
    for (const node *at = tree->nodes; at->branch_count > 0; count++) {
        const uint32_t told = branch_of(tree, at, row[at->attribute]);
        const uint32_t branch = told < at->branch_count ? told : at->usual;
        steps[count] = lami_classifier_step(tree, at, branch);
        steps[count].assumed = branch != told;
        at = &tree->nodes[at->first + branch];
    }
    return count;
}

lam_classifier_size lam_classifier_measure(const lam_classifier *tree) {
    return (lam_classifier_size){tree->column_count, tree->labels.count, tree->leaves, tree->depth};
}

/* ---- Soundness ---- */

static bool is_sound_fork(const lam_classifier *tree, const node *fork) {
    if (fork->attribute >= tree->column_count || fork->branch_count < 2 ||
        fork->branch_count > tree->node_count - fork->first || fork->usual >= fork->branch_count ||
        !isfinite(fork->threshold)) {
        return false;
    }
    const node *branches = &tree->nodes[fork->first];
    for (uint32_t i = 1; i < fork->branch_count; i++) {
        if (branches[i].answer <= branches[i - 1].answer) {
            return false;
        }
    }
    const uint32_t categories = tree->columns[fork->attribute].categories.count;
    return branches[fork->branch_count - 1].answer < (categories > 0 ? categories : 2);
}

bool lami_classifier_survey(lam_classifier *tree) {
    uint32_t reached = 1;
    uint32_t row_end = 1; /* of the nodes at this depth */
    tree->leaves = tree->depth = 0;
    for (uint32_t i = 0; i < tree->node_count; i++) {
        const node *one = &tree->nodes[i];
        if (i == row_end) {
            tree->depth++;
            row_end = reached;
        }
        if (i >= reached || one->label >= tree->labels.count || one->errors > one->examples ||
            one->examples > LAM_MAX_CLASSIFIER_EXAMPLES ||
            (one->branch_count > 0 && (one->first != reached || !is_sound_fork(tree, one)))) {
            return false;
        }
        reached += one->branch_count;
        tree->leaves += one->branch_count == 0;
    }
    return reached == tree->node_count && tree->depth <= LAM_MAX_CLASSIFIER_DEPTH &&
           tree->leaves <= LAM_MAX_CLASSIFIER_LEAVES;
}

/* ---- Hashing and saving ---- */

static const lam_archive_format format = {"LAMT", 1, "classifier"};

static const lam_field node_fields[] = {
    LAM_FIELD(node, answer, LAM_UINT32),    LAM_FIELD(node, label, LAM_UINT32),
    LAM_FIELD(node, examples, LAM_UINT32),  LAM_FIELD(node, errors, LAM_UINT32),
    LAM_FIELD(node, first, LAM_UINT32),     LAM_FIELD(node, branch_count, LAM_UINT32),
    LAM_FIELD(node, attribute, LAM_UINT32), LAM_FIELD(node, threshold, LAM_FLOAT),
    LAM_FIELD(node, usual, LAM_UINT32),
};
static const lam_table node_table = LAM_TABLE(node, node_fields);

static void write_names(const vocabulary *list, lam_archive *archive) {
    lam_archive_count(archive, list->count, LAM_MAX_CLASSIFIER_NAMES);
    for (uint32_t i = 0; i < list->count; i++) {
        lam_archive_text(archive, list->names[i]);
    }
}

static void write_tree(const lam_classifier *tree, lam_archive *archive) {
    write_names(&tree->labels, archive);
    lam_archive_count(archive, tree->column_count, LAM_MAX_CLASSIFIER_ATTRIBUTES);
    for (uint32_t i = 0; i < tree->column_count; i++) {
        lam_archive_text(archive, tree->columns[i].name);
        write_names(&tree->columns[i].categories, archive);
    }
    lam_archive_count(archive, tree->node_count, MAX_NODES);
    lam_archive_values(archive, &node_table, tree->nodes, tree->node_count);
}

static bool read_names(lam_classifier *tree, column *attribute, lam_archive *archive,
                       lam_error *error) {
    const uint32_t count = lam_archive_count(archive, 0, LAM_MAX_CLASSIFIER_NAMES);
    for (uint32_t i = 0; i < count; i++) {
        if (!lami_classifier_add_name(tree, attribute, lam_archive_text(archive, ""), error)) {
            return false;
        }
    }
    return true;
}

static bool read_tree(lam_classifier *tree, lam_archive *archive, lam_error *error) {
    if (!read_names(tree, NULL, archive, error)) {
        return false;
    }
    const uint32_t count = lam_archive_count(archive, 0, LAM_MAX_CLASSIFIER_ATTRIBUTES);
    tree->columns = lami_classifier_allocate(tree, count, sizeof(column), error);
    if (!tree->columns) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!lami_classifier_add_column(tree, lam_archive_text(archive, ""), error) ||
            !read_names(tree, &tree->columns[i], archive, error)) {
            return false;
        }
    }
    tree->node_count = lam_archive_count(archive, 0, MAX_NODES);
    tree->nodes = lami_classifier_allocate(tree, tree->node_count, sizeof(node), error);
    if (!tree->nodes) {
        return false;
    }
    lam_archive_values(archive, &node_table, tree->nodes, tree->node_count);
    return lami_classifier_survey(tree);
}

uint64_t lam_classifier_hash(const lam_classifier *tree) {
    lam_archive archive;
    lam_archive_begin_hash(&archive);
    write_tree(tree, &archive);
    lam_archive_end(&archive);
    return archive.hash;
}

lam_status lam_classifier_save(const lam_classifier *tree, lam_writer *writer, lam_error *error) {
    if (!tree || !writer) {
        return lam_error_set(error, LAM_INVALID, "lam_classifier_save needs a tree and a writer");
    }
    lam_archive archive;
    lam_archive_begin_save(&archive, &format, writer);
    write_tree(tree, &archive);
    return lam_archive_finish(&archive, error);
}

lam_classifier *lam_classifier_load(const void *bytes, size_t size, const lam_allocator *allocator,
                                    lam_error *error) {
    lam_classifier *tree = lami_classifier_create(allocator, error);
    if (!tree) {
        return NULL;
    }
    lam_archive archive;
    lam_error reason = {0};
    lam_archive_begin_load(&archive, &format, bytes, size, allocator);
    const bool is_sound = read_tree(tree, &archive, &reason);
    if (reason.status == LAM_NO_MEMORY) {
        lam_archive_fail(&archive, LAM_NO_MEMORY, "%s", reason.message);
    }
    lami_archive_require(&archive, &format, is_sound);
    if (lam_archive_finish(&archive, error) != LAM_OK) {
        lam_classifier_destroy(tree);
        return NULL;
    }
    return tree;
}
