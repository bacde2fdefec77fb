/* Networks' files and tables of examples, for `lamina train` and `lamina check`. */
#ifndef LAMINA_CLI_TRAIN_H
#define LAMINA_CLI_TRAIN_H

#include <lamina/techniques/learn/examples.h>

/* NULL after a fault. */
lam_neural *cli_read_network(lam_draft *draft, const char *path);

bool cli_read_examples(lam_draft *draft, const char *const *paths, uint32_t count,
                       const lam_example_columns *columns, lam_example_table *table);

/* Whether a table has a header, and it is like that of no table of places. */
bool cli_names_examples(lam_draft *draft, const lam_file *file);

/* What `lamina train` found. A part that it did not do has no rows. */
typedef struct train_results {
    const lam_neural *network;
    bool has_answers; /* so accuracy means something */
    lam_training_progress progress;
    uint32_t rows, test_rows;
    lam_neural_marks marks, test_marks;
} train_results;

void cli_print_training(const train_results *results, bool as_json);

#endif
