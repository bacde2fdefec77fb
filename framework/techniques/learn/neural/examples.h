/* What the readers of examples share. */
#ifndef LAMINA_LEARN_NEURAL_EXAMPLES_H
#define LAMINA_LEARN_NEURAL_EXAMPLES_H

#include <lamina/base/csv.h>
#include <lamina/techniques/learn/examples.h>

/* The rows of one file. */
typedef struct example_part {
    const char *path;
    uint32_t count;
    float *inputs;
    float *targets;       /* NULL if it has classes */
    lam_csv_cell *labels; /* their names */
    float *importance;    /* may be NULL */
} example_part;

typedef struct example_reader {
    lam_draft *draft;
    lam_example_columns columns;
    lam_neural_def shape; /* no inputs until the first file, or `like`, has settled it */
    bool has_classes;
    const char *class_column;
} example_reader;

/* Whether a decoded text begins as FANN's files do. */
bool lami_examples_are_fann(const char *text);

bool lami_examples_read_fann(example_reader *reader, const char *text, example_part *part);
bool lami_examples_read_csv(example_reader *reader, const lam_file *file, example_part *part);

static inline int lami_examples_lower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

/* The same but for their case. */
static inline bool lami_examples_are_alike(const char *first, const char *second) {
    for (; *first && lami_examples_lower(*first) == lami_examples_lower(*second); first++) {
        second++;
    }
    return *first == *second;
}

#endif
