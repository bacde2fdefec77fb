/* Examples in FANN's text format: three counts, and then nothing but numbers. */
#include "examples.h"

#include <lamina/base/number.h>

#include <math.h>
#include <string.h>

static const char SPACES[] = " \t\n";

typedef struct cursor {
    const char *at;
    lam_place place;
} cursor;

/* To the next word, whose length it returns. All before it is ASCII, or reading would have ended.
 */
static size_t next_word(cursor *text) {
    for (; *text->at && strchr(SPACES, *text->at); text->at++) {
        text->place.line += *text->at == '\n';
        text->place.column = *text->at == '\n' ? 1 : text->place.column + 1;
    }
    return strcspn(text->at, SPACES);
}

static bool read_number(lam_draft *draft, cursor *text, double *number) {
    const size_t length = next_word(text);
    if (length == 0) {
        lam_draft_fault_at(
            draft, text->place, LAM_BAD_DATA,
            "there are fewer numbers than the first line says; is the file cut off?");
        return false;
    }
    if (lam_number_read(text->at, number) != length || !(fabs(*number) <= 1e15)) {
        char word[41];
        lam_format(word, sizeof word, "%.*s", length < sizeof word ? (int)length : 0, text->at);
        lam_draft_fault_at(draft, text->place, LAM_INVALID,
                           "expected a number of at most 1e15 in size, but found '%s'",
                           *word ? word : "...");
        return false;
    }
    text->at += length;
    text->place.column += (uint32_t)length;
    return true;
}

static bool read_floats(lam_draft *draft, cursor *text, float *values, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        double number = 0;
        if (!read_number(draft, text, &number)) {
            return false;
        }
        values[i] = (float)number;
    }
    return true;
}

bool lami_examples_are_fann(const char *text) {
    text += strspn(text, SPACES);
    for (int i = 0; i < 3; i++) {
        const size_t digits = strspn(text, "0123456789");
        if (digits == 0) {
            return false;
        }
        text += digits + strspn(text + digits, " \t");
    }
    return *text == '\n' || *text == '\0';
}

static bool read_counts(example_reader *reader, cursor *text, example_part *part) {
    lam_draft *draft = reader->draft;
    lam_neural_def *shape = &reader->shape;
    const lam_example_columns *columns = &reader->columns;
    next_word(text);
    const lam_place place = text->place;
    double rows = 0, inputs = 0, outputs = 0;
    if (!read_number(draft, text, &rows) || !read_number(draft, text, &inputs) ||
        !read_number(draft, text, &outputs)) {
        return false;
    }
    if (rows > LAM_MAX_EXAMPLES || fmin(inputs, outputs) < 1 ||
        fmax(inputs, outputs) > LAM_NEURAL_MAX_WIDTH) {
        lam_draft_fault_at(draft, place, LAM_LIMIT,
                           "there may be up to %d rows, and from 1 to %d inputs and outputs",
                           LAM_MAX_EXAMPLES, LAM_NEURAL_MAX_WIDTH);
    } else if (rows * (inputs + outputs) > (double)strlen(text->at)) {
        lam_draft_fault_at(draft, place, LAM_BAD_DATA,
                           "the file is too short for %.0f rows; is it cut off?", rows);
    } else if (columns->inputs || columns->outputs || columns->ignored || columns->importance ||
               columns->classes || reader->has_classes) {
        lam_draft_fault_at(draft, place, LAM_INVALID,
                           "a file in FANN's format has no columns to choose from");
    } else if (shape->input_count &&
               (inputs != shape->input_count || outputs != shape->output_count)) {
        lam_draft_fault_at(draft, place, LAM_INVALID,
                           "it has %.0f inputs and %.0f outputs, but %u and %u are wanted", inputs,
                           outputs, shape->input_count, shape->output_count);
    } else {
        part->count = (uint32_t)rows;
        shape->input_count = (uint32_t)inputs;
        shape->output_count = (uint32_t)outputs;
        return true;
    }
    return false;
}

bool lami_examples_read_fann(example_reader *reader, const char *text, example_part *part) {
    lam_draft *draft = reader->draft;
    cursor rest = {text, {part->path, 1, 1}};
    if (!read_counts(reader, &rest, part)) {
        return false;
    }
    const uint32_t inputs = reader->shape.input_count;
    const uint32_t outputs = reader->shape.output_count;
    part->inputs = lam_draft_allocate(draft, (size_t)part->count * inputs, sizeof(float));
    part->targets = lam_draft_allocate(draft, (size_t)part->count * outputs, sizeof(float));
    if (!part->inputs || !part->targets) {
        return false;
    }
    for (size_t row = 0; row < part->count; row++) {
        if (!read_floats(draft, &rest, part->inputs + row * inputs, inputs) ||
            !read_floats(draft, &rest, part->targets + row * outputs, outputs)) {
            return false;
        }
    }
    if (next_word(&rest) > 0) {
        lam_draft_fault_at(draft, rest.place, LAM_INVALID,
                           "there is more here than the %u rows that the first line says",
                           part->count);
        return false;
    }
    return true;
}
