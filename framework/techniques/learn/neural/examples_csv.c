/* Examples in a table: what each column is for, and then its values. */
#include "examples.h"

#include <lamina/base/number.h>

#include <math.h>
#include <string.h>

typedef enum column_use {
    USE_UNSETTLED,
    USE_INPUT,
    USE_OUTPUT,
    USE_IMPORTANCE,
    USE_NONE,
} column_use;

typedef struct column_list {
    uint16_t items[LAM_CSV_MAX_COLUMNS];
    uint32_t count;
} column_list;

typedef struct table_plan {
    lam_draft *draft;
    lam_csv_top top;
    lam_place place; /* of the header */
    const char *names[LAM_CSV_MAX_COLUMNS];
    column_use uses[LAM_CSV_MAX_COLUMNS];
    column_list chosen[USE_NONE + 1]; /* for each use, in the network's order */
} table_plan;

/* ---- Choosing columns ---- */

static bool name_columns(table_plan *plan) {
    for (uint32_t i = 0; i < plan->top.width; i++) {
        char numbered[24];
        lam_format(numbered, sizeof numbered, "column%u", i + 1);
        plan->names[i] = plan->top.names ? plan->top.names[i].text
                                         : lam_draft_copy(plan->draft, numbered, strlen(numbered));
        if (!plan->names[i]) {
            return false;
        }
        /* Such as the row numbers that some programs write. */
        plan->uses[i] = *plan->names[i] ? USE_UNSETTLED : USE_NONE;
    }
    plan->place.line = plan->top.names ? plan->top.names[0].line : 1;
    return true;
}

static uint32_t find(const table_plan *plan, const char *name) {
    uint32_t column = 0;
    while (column < plan->top.width && strcmp(plan->names[column], name) != 0) {
        column++;
    }
    return column;
}

static void put_to_use(table_plan *plan, uint32_t column, column_use use) {
    plan->uses[column] = use;
    plan->chosen[use].items[plan->chosen[use].count++] = (uint16_t)column;
}

static void choose(table_plan *plan, const char *name, column_use use) {
    const uint32_t column = find(plan, name);
    if (column == plan->top.width) {
        lam_hint hint = {name};
        for (uint32_t i = 0; i < plan->top.width; i++) {
            lam_hint_offer(&hint, plan->names[i]);
        }
        lam_draft_fault_at(plan->draft, plan->place, LAM_NOT_FOUND, "there is no column '%s'%s",
                           name, plan->top.names ? lam_hint_text(&hint) : ", nor any header");
    } else if (plan->uses[column] != USE_UNSETTLED) {
        lam_draft_fault_at(plan->draft, plan->place, LAM_INVALID, "the column '%s' is chosen twice",
                           name);
    } else {
        put_to_use(plan, column, use);
    }
}

/* With `if_there`, a name that no free column has is passed over. */
static void choose_listed(table_plan *plan, const char *list, column_use use, bool if_there) {
    while (list && *(list += strspn(list, ", "))) {
        size_t length = strcspn(list, ",");
        while (list[length - 1] == ' ') {
            length--;
        }
        const char *name = lam_draft_copy(plan->draft, list, length);
        const uint32_t column = name ? find(plan, name) : 0;
        if (name && (!if_there || (column < plan->top.width && !plan->uses[column]))) {
            choose(plan, name, use);
        }
        list += length;
    }
}

static void choose_last(table_plan *plan, uint32_t count) {
    uint32_t first = plan->top.width;
    while (first > 0 && count > 0) {
        count -= plan->uses[--first] == USE_UNSETTLED;
    }
    for (; first < plan->top.width; first++) {
        if (plan->uses[first] == USE_UNSETTLED) {
            put_to_use(plan, first, USE_OUTPUT);
        }
    }
}

static bool choose_last_of_words(table_plan *plan) {
    for (uint32_t column = plan->top.width; column-- > 0;) {
        if (plan->uses[column] == USE_UNSETTLED && !plan->top.is_number[column]) {
            put_to_use(plan, column, USE_OUTPUT);
            return true;
        }
    }
    return false;
}

static void choose_outputs(table_plan *plan, example_reader *reader) {
    const lam_neural_def *shape = &reader->shape;
    const bool settled = shape->input_count > 0;
    const char *const *names = shape->output_names;
    const bool are_columns = names && find(plan, names[0]) < plan->top.width &&
                             plan->uses[find(plan, names[0])] == USE_UNSETTLED;
    if (reader->class_column) {
        choose(plan, reader->class_column, USE_OUTPUT);
    } else if (names && (shape->output != LAM_ACTIVATION_SOFTMAX || are_columns)) {
        for (uint32_t i = 0; i < shape->output_count; i++) {
            choose(plan, names[i], USE_OUTPUT);
        }
        return;
    } else if (reader->columns.outputs) {
        choose_listed(plan, reader->columns.outputs, USE_OUTPUT, false);
    } else if (!names || !choose_last_of_words(plan)) {
        choose_last(plan, settled && !names ? shape->output_count : 1);
    }
    const column_list *outputs = &plan->chosen[USE_OUTPUT];
    if (outputs->count == 1 && (names || !settled) &&
        (names || reader->columns.classes || !plan->top.is_number[outputs->items[0]])) {
        reader->has_classes = true;
        reader->class_column = plan->names[outputs->items[0]];
    }
}

static void choose_columns(table_plan *plan, example_reader *reader) {
    const lam_example_columns *columns = &reader->columns;
    const lam_neural_def *shape = &reader->shape;
    for (uint32_t i = 0; shape->input_names && i < shape->input_count; i++) {
        choose(plan, shape->input_names[i], USE_INPUT);
    }
    if (!shape->input_names) {
        choose_listed(plan, columns->inputs, USE_INPUT, false);
    }
    choose_listed(plan, columns->ignored, USE_NONE, shape->input_count > 0);
    if (columns->importance) {
        choose(plan, columns->importance, USE_IMPORTANCE);
    }
    choose_outputs(plan, reader);
    for (uint32_t i = 0; i < plan->top.width; i++) {
        if (plan->uses[i] == USE_UNSETTLED) {
            put_to_use(plan, i, shape->input_names || columns->inputs ? USE_NONE : USE_INPUT);
        }
    }
}

static const char *const *names_of(table_plan *plan, const column_list *list) {
    const char **names = lam_draft_allocate(plan->draft, list->count, sizeof *names);
    for (uint32_t i = 0; names && i < list->count; i++) {
        names[i] = plan->names[list->items[i]];
        if (strlen(names[i]) > LAM_NAME_LENGTH) {
            lam_draft_fault_at(plan->draft, plan->place, LAM_LIMIT,
                               "the name of column %d is longer than %d bytes", list->items[i] + 1,
                               LAM_NAME_LENGTH);
        }
    }
    return names;
}

static void settle_shape(table_plan *plan, example_reader *reader) {
    lam_neural_def *shape = &reader->shape;
    const column_list *inputs = &plan->chosen[USE_INPUT];
    const column_list *outputs = &plan->chosen[USE_OUTPUT];
    if (inputs->count == 0 || outputs->count == 0) {
        lam_draft_fault_at(plan->draft, plan->place, LAM_INVALID,
                           "examples need a column for an input and one for an output, at least");
    } else if (reader->columns.classes && outputs->count > 1) {
        lam_draft_fault_at(plan->draft, plan->place, LAM_INVALID,
                           "classes are in one column, but %u outputs were chosen", outputs->count);
    } else if (shape->input_count == 0) {
        shape->input_count = inputs->count;
        shape->input_names = names_of(plan, inputs);
        shape->output_count = reader->has_classes ? 0 : outputs->count;
        shape->output_names = reader->has_classes ? NULL : names_of(plan, outputs);
    } else if (inputs->count != shape->input_count ||
               (!reader->has_classes && outputs->count != shape->output_count)) {
        lam_draft_fault_at(plan->draft, plan->place, LAM_INVALID,
                           "it has %u inputs and %u outputs, but %u and %u are wanted",
                           inputs->count, outputs->count, shape->input_count, shape->output_count);
    }
}

/* ---- Reading them ---- */

/* A column that begins with a word can hold only yes and no. */
static bool holds_answers(const table_plan *plan, uint32_t column) {
    return plan->uses[column] != USE_IMPORTANCE && !plan->top.is_number[column];
}

/* Asks for every column that has a name, and leaves in `places` where each is among them. */
static bool read_cells(const table_plan *plan, const lam_file *file, bool has_classes,
                       uint16_t *places, lam_csv *table) {
    lam_csv_column columns[LAM_CSV_MAX_COLUMNS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < plan->top.width; i++) {
        const column_use use = plan->uses[i];
        const bool is_text =
            use == USE_NONE || (use == USE_OUTPUT && has_classes) || holds_answers(plan, i);
        places[i] = (uint16_t)count;
        columns[count] = (lam_csv_column){
            plan->names[i],
            .kind = is_text                 ? LAM_CSV_TEXT
                    : use == USE_IMPORTANCE ? LAM_CSV_NOT_NEGATIVE
                                            : LAM_CSV_NUMBER,
            .most = use == USE_IMPORTANCE ? 1e6 : 0,
            .optional = use == USE_NONE,
            .exact = true,
        };
        count += *plan->names[i] != '\0';
    }
    return lam_csv_read(plan->draft, file, columns, count, table);
}

/* Each of these fills every `step`th value from one of the table's columns. */

static void gather_answers(const table_plan *plan, const char *name, const lam_csv *table,
                           uint32_t place, float *values, size_t step) {
    static const char *const words[] = {"false", "true", "no", "yes", "0", "1"};
    for (uint32_t row = 0; row < table->row_count; row++) {
        const lam_csv_cell *cell = &lam_csv_row(table, row)[place];
        size_t word = 0;
        while (word < LAM_COUNT(words) && !lami_examples_are_alike(cell->text, words[word])) {
            word++;
        }
        if (word == LAM_COUNT(words)) {
            lam_draft_fault_at(plan->draft, lam_csv_place(table, cell), LAM_INVALID,
                               "expected numbers, or true and false, for '%s', but found '%s'; "
                               "make it the output, ignore it, or give each word a column",
                               name, cell->text);
            return;
        }
        values[row * step] = (float)(word % 2);
    }
}

static void gather_numbers(const table_plan *plan, const char *name, const lam_csv *table,
                           uint32_t place, float *values, size_t step) {
    const double least_share = 1e-5; /* leaves about a hundred floats to tell the values apart */
    double least = (double)INFINITY;
    double most = -(double)INFINITY;
    for (uint32_t row = 0; row < table->row_count; row++) {
        const double number = lam_csv_row(table, row)[place].number;
        values[row * step] = (float)number;
        least = fmin(least, number);
        most = fmax(most, number);
    }
    if (most > least && most - least < least_share * fabs(most)) {
        lam_draft_fault_at(plan->draft, plan->place, LAM_SUSPECT,
                           "'%s' varies by only %g around %g, which floats blur; subtract a "
                           "constant, or ignore it",
                           name, most - least, most);
    }
}

static float *gather(const table_plan *plan, column_use use, const uint16_t *places,
                     const lam_csv *table) {
    const column_list *list = &plan->chosen[use];
    float *values =
        lam_draft_allocate(plan->draft, (size_t)table->row_count * list->count, sizeof *values);
    for (uint32_t i = 0; values && i < list->count; i++) {
        const uint32_t column = list->items[i];
        (holds_answers(plan, column) ? gather_answers : gather_numbers)(
            plan, plan->names[column], table, places[column], values + i, list->count);
    }
    return values;
}

bool lami_examples_read_csv(example_reader *reader, const lam_file *file, example_part *part) {
    lam_draft *draft = reader->draft;
    const uint32_t failures = draft->failures;
    table_plan plan = {draft, .place = {part->path, 1, 1}};
    if (!lam_csv_read_top(draft, file, &plan.top) || !name_columns(&plan)) {
        return false;
    }
    choose_columns(&plan, reader);
    if (draft->failures == failures) {
        settle_shape(&plan, reader);
    }
    uint16_t places[LAM_CSV_MAX_COLUMNS];
    lam_csv table;
    if (draft->failures > failures ||
        !read_cells(&plan, file, reader->has_classes, places, &table)) {
        return false;
    }
    part->count = table.row_count;
    part->inputs = gather(&plan, USE_INPUT, places, &table);
    if (reader->columns.importance) {
        part->importance = gather(&plan, USE_IMPORTANCE, places, &table);
    }
    if (reader->has_classes) {
        part->labels = lam_draft_allocate(draft, part->count, sizeof *part->labels);
    } else {
        part->targets = gather(&plan, USE_OUTPUT, places, &table);
    }
    for (uint32_t row = 0; part->labels && row < part->count; row++) {
        part->labels[row] = lam_csv_row(&table, row)[places[plan.chosen[USE_OUTPUT].items[0]]];
    }
    return draft->failures == failures;
}
