/* Reading the files that a command line names. Faults go to a draft. */
#ifndef LAMINA_CLI_FILES_H
#define LAMINA_CLI_FILES_H

#include <lamina/techniques/navigate/moving_ai.h>

/* Into the draft's memory; "-" is standard input. It stops a little past `most_bytes`, which is
 * enough for a reader to refuse the file. */
bool cli_read_file(lam_draft *draft, const char *path, size_t most_bytes, lam_file *file);

/* Cell (0, 0) has its least corner at `origin`. */
lam_terrain *cli_read_map(lam_draft *draft, const char *path, lam_vec2 origin);

bool cli_read_scenario(lam_draft *draft, const char *path, const lam_terrain *terrain,
                       lam_scenario *scenario);

/* Writes the faults and warnings to standard error, and returns whether there was no fault. */
bool cli_tell_faults(const lam_draft *draft);

/* The end of a path, after its folders. */
const char *cli_file_name(const char *path);

/* In any case. `extension` is in lower case, with its dot. */
bool cli_has_extension(const char *path, const char *extension);

#endif
