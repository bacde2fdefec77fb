/* Reading examples: each file by its format, then their classes, and all as one table. */
#include "examples.h"

#include <lamina/base/number.h>
#include <lamina/base/text.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool has_ending(const char *path, const char *ending) {
    const size_t length = strlen(path);
    return length >= strlen(ending) && strcmp(path + length - strlen(ending), ending) == 0;
}

static bool read_part(example_reader *reader, const lam_file *file, example_part *part) {
    lam_draft *draft = reader->draft;
    const char *path = file->path ? file->path : "text";
    part->path = lam_draft_copy(draft, path, strlen(path));
    if (!part->path) {
        return false;
    }
    /* A table's first row could be three whole numbers too. */
    if (has_ending(path, ".csv") || has_ending(path, ".tsv")) {
        return lami_examples_read_csv(reader, file, part);
    }
    const char *text = lam_text_decode(draft, file, LAM_CSV_MAX_BYTES);
    return text && (lami_examples_are_fann(text) ? lami_examples_read_fann(reader, text, part)
                                                 : lami_examples_read_csv(reader, file, part));
}

/* ---- Classes ---- */

enum {
    MANY_CLASSES = 20,
    MANY_ROWS_TO_A_CLASS = 4,
};

/* NaN for a name that is not a number. */
static double number_in(const char *name) {
    double number = 0;
    return *name && lam_number_read(name, &number) == strlen(name) ? number : (double)NAN;
}

/* A number finds its class however it is written: 2, 2.0 or 02. */
static uint32_t find_class(const lam_neural_def *shape, const char *name) {
    for (uint32_t i = 0; i < shape->output_count; i++) {
        if (strcmp(shape->output_names[i], name) == 0) {
            return i;
        }
    }
    const double number = number_in(name);
    uint32_t index = 0;
    while (index < shape->output_count && number_in(shape->output_names[index]) != number) {
        index++;
    }
    return index;
}

static lam_place place_of(const example_part *part, uint32_t row) {
    return (lam_place){part->path, part->labels[row].line, part->labels[row].column};
}

/* Numbers by their size, so that class 10 is output 10; and then words. */
static int compare_names(const void *first, const void *second) {
    const char *names[] = {*(const char *const *)first, *(const char *const *)second};
    const double one = number_in(names[0]);
    const double other = number_in(names[1]);
    if (isnan(one) && isnan(other)) {
        return strcmp(names[0], names[1]);
    }
    return isnan(other) || one < other ? -1 : one != other;
}

/* Such as "15%", "$1,200.50" or "3 kg": a digit, with at most a sign and a symbol before it. */
static bool is_amount(const char *name) {
    const size_t before = strcspn(name, "0123456789");
    for (size_t i = 0; i < before; i++) {
        if (lami_examples_lower(name[i]) >= 'a' && lami_examples_lower(name[i]) <= 'z') {
            return false;
        }
    }
    return name[before] != '\0' && before <= sizeof "-\xE2\x82\xAC " - 1;
}

/* Whether a name that is new may be one more class. */
static bool admit_class(const example_reader *reader, const char *name, lam_place place) {
    const lam_neural_def *shape = &reader->shape;
    if (shape->output_count == LAM_NEURAL_MAX_WIDTH || strlen(name) > LAM_NAME_LENGTH) {
        lam_draft_fault_at(reader->draft, place, LAM_LIMIT,
                           "'%s' may have up to %d classes, with names of up to %d bytes",
                           reader->class_column, LAM_NEURAL_MAX_WIDTH, LAM_NAME_LENGTH);
        return false;
    }
    /* Or one "n/a" at the top of a column would turn its numbers into classes. */
    if (!reader->columns.classes && shape->output_count > 0 && !isnan(number_in(name))) {
        lam_draft_fault_at(reader->draft, place, LAM_INVALID,
                           "'%s' has the number %s, but begins with the word '%s'; mend one, or "
                           "ask for classes",
                           reader->class_column, name, shape->output_names[0]);
        return false;
    }
    if (!reader->columns.classes && is_amount(name)) {
        lam_draft_fault_at(reader->draft, place, LAM_INVALID,
                           "'%s' has '%s'; save amounts as plain numbers, or ask for classes",
                           reader->class_column, name);
        return false;
    }
    for (uint32_t i = 0; i < shape->output_count; i++) {
        if (lami_examples_are_alike(name, shape->output_names[i])) {
            lam_draft_fault_at(reader->draft, place, LAM_SUSPECT,
                               "'%s' and '%s' are different classes", name, shape->output_names[i]);
        }
    }
    return true;
}

/* In the order of their names, so that the order of the rows does not matter. */
static bool list_classes(example_reader *reader, const example_part *parts, uint32_t count) {
    lam_neural_def *shape = &reader->shape;
    const char **names = lam_draft_allocate(reader->draft, LAM_NEURAL_MAX_WIDTH, sizeof *names);
    if (!names) {
        return false;
    }
    shape->output_names = names;
    uint32_t rows = 0;
    for (const example_part *part = parts; part < parts + count; rows += part++->count) {
        for (uint32_t row = 0; row < part->count; row++) {
            const char *name = part->labels[row].text;
            if (find_class(shape, name) < shape->output_count) {
                continue;
            }
            if (!admit_class(reader, name, place_of(part, row))) {
                return false;
            }
            names[shape->output_count++] = name;
        }
    }
    qsort(names, shape->output_count, sizeof *names, compare_names);
    if (shape->output_count < 2) {
        lam_draft_fault_at(reader->draft, (lam_place){parts->path, 1, 1}, LAM_INVALID,
                           "'%s' needs two classes at least", reader->class_column);
    } else if (shape->output_count > MANY_CLASSES && shape->output_count > rows / 2) {
        lam_draft_fault_at(reader->draft, (lam_place){parts->path, 1, 1}, LAM_SUSPECT,
                           "'%s' has %u classes in %u rows; is it the column to learn?",
                           reader->class_column, shape->output_count, rows);
    }
    return shape->output_count >= 2;
}

static void mark_classes(const example_reader *reader, const example_part *part, float *targets) {
    const lam_neural_def *shape = &reader->shape;
    for (uint32_t row = 0; row < part->count; row++) {
        const uint32_t index = find_class(shape, part->labels[row].text);
        if (index == shape->output_count) {
            lam_draft_fault_at(reader->draft, place_of(part, row), LAM_NOT_FOUND,
                               "the network has no output for the class '%s'",
                               part->labels[row].text);
            return;
        }
        targets[(size_t)row * shape->output_count + index] = 1;
    }
}

/* Where classes have many rows, one that has a single row is more likely a slip of spelling. */
static void warn_of_strays(const example_reader *reader, const example_part *parts,
                           const lam_examples *examples) {
    const size_t width = examples->output_count;
    uint32_t sizes[LAM_NEURAL_MAX_WIDTH] = {0};
    for (size_t row = 0; row < examples->count; row++) {
        sizes[lam_neural_choice(examples->targets + row * width, (uint32_t)width)]++;
    }
    uint32_t warnings = 0;
    for (size_t row = 0, first = 0; row < examples->count; row++) {
        if (row - first == parts->count) {
            first += parts++->count;
        }
        const uint32_t index = lam_neural_choice(examples->targets + row * width, (uint32_t)width);
        if (sizes[index] == 1 && warnings++ < LAM_CSV_MAX_WARNINGS) {
            lam_draft_fault_at(reader->draft, place_of(parts, (uint32_t)(row - first)), LAM_SUSPECT,
                               "only this row has the class '%s'; is it misspelt?",
                               reader->shape.output_names[index]);
        }
    }
}

/* ---- The whole ---- */

static uint32_t suggest_output(const lam_examples *examples) {
    const uint32_t width = examples->output_count;
    bool are_bits = true, are_signs = true, are_classes = width > 1;
    for (size_t row = 0; row < examples->count; row++) {
        uint32_t ones = 0;
        for (uint32_t i = 0; i < width; i++) {
            const float target = examples->targets[row * width + i];
            are_bits &= target == 1 || target == 0;
            are_signs &= target == 1 || target == -1;
            ones += target == 1;
        }
        are_classes &= ones == 1;
    }
    if (are_bits) {
        return are_classes ? LAM_ACTIVATION_SOFTMAX : LAM_ACTIVATION_SIGMOID;
    }
    return are_signs ? LAM_ACTIVATION_TANH : LAM_ACTIVATION_LINEAR;
}

static bool join(const example_reader *reader, const example_part *parts, uint32_t count,
                 lam_examples *examples) {
    const size_t rows = examples->count;
    const size_t ins = examples->input_count = reader->shape.input_count;
    const size_t outs = examples->output_count = reader->shape.output_count;
    float *inputs = lam_draft_allocate(reader->draft, rows * (ins + outs + 1), sizeof(float));
    if (!inputs) {
        return false;
    }
    float *targets = inputs + rows * ins;
    float *importance = targets + rows * outs;
    examples->inputs = inputs;
    examples->targets = targets;
    examples->importance = reader->columns.importance ? importance : NULL;
    size_t at = 0;
    for (const example_part *part = parts; part < parts + count; at += part++->count) {
        memcpy(inputs + at * ins, part->inputs, part->count * ins * sizeof(float));
        if (part->labels) {
            mark_classes(reader, part, targets + at * outs);
        } else {
            memcpy(targets + at * outs, part->targets, part->count * outs * sizeof(float));
        }
        if (part->importance) {
            memcpy(importance + at, part->importance, part->count * sizeof(float));
        }
    }
    return true;
}

bool lam_examples_read(lam_draft *draft, const lam_file *files, uint32_t file_count,
                       const lam_example_columns *columns, lam_example_table *table) {
    const uint32_t failures = draft->failures;
    *table = (lam_example_table){{0}};
    if (!files || file_count == 0) {
        lam_draft_fault(draft, NULL, LAM_INVALID, "there is no file of examples to read");
        return false;
    }
    example_reader reader = {draft, columns ? *columns : (lam_example_columns){0}};
    reader.shape = reader.columns.like ? *reader.columns.like : reader.shape;
    example_part *parts = lam_draft_allocate(draft, file_count, sizeof *parts);
    if (!parts) {
        return false;
    }
    lam_examples examples = {0};
    for (uint32_t i = 0; i < file_count; i++) {
        if (!read_part(&reader, &files[i], &parts[i])) {
            return false;
        }
        examples.count += parts[i].count;
        if (parts[i].count == 0 || examples.count > LAM_MAX_EXAMPLES) {
            lam_draft_fault_at(draft, (lam_place){parts[i].path, 1, 1}, LAM_LIMIT,
                               "a file needs a row, and all together may have %d at most",
                               LAM_MAX_EXAMPLES);
            return false;
        }
    }
    if ((reader.shape.output_count == 0 && !list_classes(&reader, parts, file_count)) ||
        !join(&reader, parts, file_count, &examples) || draft->failures > failures) {
        return false;
    }
    if (reader.has_classes && !reader.columns.like &&
        examples.count >= MANY_ROWS_TO_A_CLASS * examples.output_count) {
        warn_of_strays(&reader, parts, &examples);
    }
    reader.shape.output = reader.shape.output ? reader.shape.output : suggest_output(&examples);
    *table = (lam_example_table){examples, reader.shape, reader.class_column};
    return true;
}
