/* A classifier in words, and as the YAML of a hand-written decision tree. */
#include "../checks.h"
#include "classifier_parts.h"

#include <lamina/base/number.h>

#include <float.h>
#include <string.h>

enum {
    MOST_INDENT = 64
};

/* With no more digits than it takes to read back the same float. */
static void write_number(lam_writer *text, float number) {
    char digits[32];
    for (int precision = FLT_DIG; precision <= FLT_DECIMAL_DIG; precision++) {
        double read = 0;
        lam_format(digits, sizeof digits, "%.*g", precision, (double)number);
        lam_number_read(digits, &read);
        if ((float)read == number) {
            break;
        }
    }
    lam_write_text(text, "%s", digits);
}

static void write_comparison(lam_writer *text, const lam_classifier_step *step) {
    lam_write_text(text, "%s %s ", step->name, step->above ? ">" : "<=");
    write_number(text, step->threshold);
}

/* ---- In words ---- */

static void write_step(lam_writer *text, const lam_classifier_step *step) {
    if (step->category) {
        lam_write_text(text, "%s is %s", step->name, step->category);
    } else {
        write_comparison(text, step);
    }
}

void lam_classifier_explain(const lam_classifier *tree, const float *row, lam_writer *text) {
    lam_classifier_step steps[LAM_MAX_CLASSIFIER_DEPTH];
    const uint32_t count = lam_classifier_path(tree, row, steps);
    lam_write_text(text, "%s, %s", lam_classifier_decide(tree, row).name,
                   count > 0 ? "because " : "always");
    for (uint32_t i = 0; i < count; i++) {
        lam_write_text(text, "%s", i > 0 ? " and " : "");
        write_step(text, &steps[i]);
        lam_write_text(text, "%s", steps[i].assumed ? " (assumed)" : "");
    }
}

static void print_node(const lam_classifier *tree, const node *at, int indent, lam_writer *text) {
    if (at->branch_count == 0) {
        lam_write_text(text, "%s (%u of %u)\n", tree->labels.names[at->label],
                       at->examples - at->errors, at->examples);
    }
    for (uint32_t i = 0; i < at->branch_count; i++) {
        const lam_classifier_step step = lami_classifier_step(tree, at, i);
        const node *branch = &tree->nodes[at->first + i];
        lam_write_text(text, "%*s", indent, "");
        write_step(text, &step);
        lam_write_text(text, "%s", branch->branch_count > 0 ? ":\n" : ": ");
        print_node(tree, branch, indent + 2, text);
    }
}

void lam_classifier_describe(const lam_classifier *tree, lam_writer *text) {
    print_node(tree, tree->nodes, 0, text);
}

/* ---- As YAML ----
 *
 * A missing value fails every test. So each fork asks about all its branches but the usual one,
 * whose own questions then follow in the same list, and whose last leaf is the default.
 */

typedef struct exporter {
    const lam_classifier *tree;
    bool request;
    lam_writer *text;
} exporter;

/* For within double quotes. A lone dollar would name a constant. */
static void write_escaped(lam_writer *text, const char *name) {
    for (; *name; name++) {
        if (*name == '"' || *name == '\\' || *name == '$') {
            lam_write_uint8(text, *name == '$' ? '$' : '\\');
        }
        lam_write_uint8(text, (uint8_t)*name);
    }
}

static void write_key(lam_writer *text, const char *key, const char *name) {
    lam_write_text(text, "%s: \"", key);
    write_escaped(text, name);
    lam_write_text(text, "\"");
}

static void write_condition(lam_writer *text, const lam_classifier_step *step) {
    lam_write_text(text, "when: \"");
    if (step->category) {
        const char *quote = strchr(step->category, '\'') ? "\\\"" : "'";
        lam_write_text(text, "%s == %s", step->name, quote);
        write_escaped(text, step->category);
        lam_write_text(text, "%s", quote);
    } else {
        write_comparison(text, step);
    }
    lam_write_text(text, "\"");
}

/* The keys, and the end of their map. */
static void write_leaf(const exporter *out, const node *leaf) {
    const char *label = out->tree->labels.names[leaf->label];
    write_key(out->text, "name", label);
    if (out->request) {
        write_key(out->text, ", do: {request", label);
        lam_write_text(out->text, "}");
    }
    lam_write_text(out->text, "}\n");
}

static const node *usual_of(const exporter *out, const node *fork) {
    return &out->tree->nodes[fork->first + fork->usual];
}

static void write_fork(const exporter *out, const node *top, int indent) {
    const node *last = top;
    while (last->branch_count > 0) {
        last = usual_of(out, last);
    }
    lam_write_text(out->text, "%*sdefault: {", indent, "");
    write_leaf(out, last);
    if (top != last) {
        lam_write_text(out->text, "%*sbranches:\n", indent, "");
    }
    for (const node *fork = top; fork != last; fork = usual_of(out, fork)) {
        for (uint32_t i = 0; i < fork->branch_count; i++) {
            const node *branch = &out->tree->nodes[fork->first + i];
            if (i == fork->usual) {
                continue;
            }
            const lam_classifier_step step = lami_classifier_step(out->tree, fork, i);
            const bool is_leaf = branch->branch_count == 0;
            lam_write_text(out->text, "%*s  - %s", indent, "", is_leaf ? "{" : "");
            write_condition(out->text, &step);
            lam_write_text(out->text, "%s", is_leaf ? ", " : "\n");
            if (is_leaf) {
                write_leaf(out, branch);
            } else {
                write_fork(out, branch, indent + 4);
            }
        }
    }
}

static bool is_fact_name(const char *name) {
    const char *at = name;
    while (lam_name_letter(at) > 0 || (at > name && *at && strchr("0123456789.[]", *at))) {
        at += lam_name_letter(at) > 0 ? lam_name_letter(at) : 1;
    }
    return *at == '\0';
}

static lam_status check_names(const lam_classifier *tree, lam_error *error) {
    for (const node *fork = tree->nodes; fork != tree->nodes + tree->node_count; fork++) {
        for (uint32_t i = 0; i < fork->branch_count; i++) {
            const lam_classifier_step step = lami_classifier_step(tree, fork, i);
            if (!is_fact_name(step.name)) {
                return lam_error_set(error, LAM_INVALID,
                                     "the attribute '%s' cannot be the name of a fact", step.name);
            }
            if (step.category && strchr(step.category, '\'') && strchr(step.category, '"')) {
                return lam_error_set(error, LAM_INVALID,
                                     "the category %s of '%s' has both kinds of quote, which no "
                                     "expression can hold",
                                     step.category, step.name);
            }
        }
    }
    return LAM_OK;
}

lam_status lam_classifier_export(const lam_classifier *tree, const lam_classifier_export_def *def,
                                 lam_writer *text, lam_error *error) {
    if (!tree || !text || !def || (!def->publish && !def->request)) {
        return lam_error_set(error, LAM_INVALID,
                             "lam_classifier_export needs a tree, a writer, and 'publish' or "
                             "'request'");
    }
    if (!lami_check_range("indent", def->indent, 0, MOST_INDENT, error) ||
        check_names(tree, error) != LAM_OK) {
        return LAM_INVALID;
    }
    const size_t start = text->size;
    const int indent = (int)def->indent;
    lam_write_text(text, "%*sdecision_tree:\n", indent, "");
    if (def->publish) {
        lam_write_text(text, "%*s  ", indent, "");
        write_key(text, "publish", def->publish);
        lam_write_text(text, "\n");
    }
    write_fork(&(exporter){tree, def->request, text}, tree->nodes, indent + 2);
    if (text->failed) {
        text->size = start;
        return lam_error_set(error, LAM_NO_MEMORY, "out of memory for a classifier's text");
    }
    return LAM_OK;
}
