/* What every game does with its data files as a match starts. */
#ifndef DEMOS_SHELL_DOCUMENTS_H
#define DEMOS_SHELL_DOCUMENTS_H

#include <lamina/addons/data.h>

struct shell_start;

/* For a game's documents_open(), which adds its own kinds. */
typedef struct documents_def {
    lam_data_def set; /* all but its kinds */
    const char *folder;
    /* May change the tuning after each reading, ahead of the archetypes that use its numbers. */
    void (*adjust)(void *user, lam_draft *draft, void *tuning);
    void *user;
    lam_writer *faults; /* optional: gets lam_data_faults() if the set cannot be opened */
} documents_def;

/* The start's folder, loader and --set values. The start must outlive the set. */
documents_def shell_start_documents(struct shell_start *start, lam_world *world);

/* Each says whether its files were loaded, and if not leaves all their faults with the start. */
bool shell_start_check_draft(const struct shell_start *start, lam_draft *draft, lam_error *error);
bool shell_start_check_data(const struct shell_start *start, const lam_data *data, bool loaded);

/* FOLDER/SHELF/NAME.EXTENSION, in the draft's memory. NULL, with a fault, if there is none. */
const char *shell_start_path(const struct shell_start *start, lam_draft *draft, const char *shelf,
                             const char *name, const char *extension);

#endif
