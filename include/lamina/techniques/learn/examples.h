/* Tables of examples for a network to learn from.
 *
 *     lam_draft draft = {0};
 *     lam_example_table table;
 *     if (lam_examples_read(&draft, &file, 1, &(lam_example_columns){.outputs = "turn"}, &table)) {
 *         table.shape.hidden[0] = 32;
 *         network = lam_neural_create(&table.shape, &error);
 *         lam_neural_train(network, &table.examples, NULL, NULL, &error);
 *     }
 *     lam_draft_error(&draft, &error);   // dodges.csv:7:9: there is no value for 'range'
 *     lam_draft_release(&draft);
 *
 * A file is a table as in base/csv.h, whose columns are "column1" and so on if it has no header.
 * Or it is in FANN's format, which has no names: a line with the numbers of rows, inputs and
 * outputs, and then each row's inputs and outputs.
 */
#ifndef LAMINA_TECHNIQUES_LEARN_EXAMPLES_H
#define LAMINA_TECHNIQUES_LEARN_EXAMPLES_H

#include <lamina/base/draft.h>
#include <lamina/techniques/learn/neural.h>

/* Lists of columns have commas between their names, which must match to the letter. */
typedef struct lam_example_columns {
    const char *inputs;     /* all that have no other use */
    const char *outputs;    /* the last that has no other use */
    const char *ignored;    /* none */
    const char *importance; /* the column that says how much each row counts; none */
    /* The one output column holds classes, each of which becomes an output of that name. This goes
     * without saying if its first value is a word. Outputs are in the order of their names, or of
     * their numbers. */
    bool classes;
    /* Read for a network of this shape: its names pick the inputs, and the outputs or classes.
     * Unless `outputs` says, classes are in the last free column of words, or else the last. */
    const lam_neural_def *like;
} lam_example_columns;

typedef struct lam_example_table {
    lam_examples examples;
    /* The counts and names, and the outputs' activation that the targets suggest: a softmax for one
     * class a row, sigmoids for other zeros and ones, tanh for -1 and 1, and else linear. */
    lam_neural_def shape;
    const char *class_column; /* that the classes were read from, or NULL */
} lam_example_table;

/* Joins the rows of some files. The first settles the columns, which the others may have in any
 * order. Leaves the faults in the draft, and the table in its memory. `columns` may be NULL. */
LAM_API bool lam_examples_read(lam_draft *draft, const lam_file *files, uint32_t file_count,
                               const lam_example_columns *columns, lam_example_table *table);

#endif
