/* What `lamina new` carries. The build makes it from demos/starter, with new_embed.py. */
#ifndef LAMINA_CLI_NEW_H
#define LAMINA_CLI_NEW_H

#include <stdbool.h>
#include <stddef.h>

typedef struct cli_new_file {
    const char *name; /* in the project, or in its folder data/ */
    const char *text;
    bool is_template; /* @NAME@ and @SETUP@ in it are replaced */
} cli_new_file;

/* Up to one with no name. */
extern const cli_new_file cli_new_files[];

/* Where installing puts lamina.pc: from the tool's own folder, and as this build was set up. */
extern const char *const cli_new_pkgconfig_from_tool;
extern const char *const cli_new_pkgconfig;

#endif
