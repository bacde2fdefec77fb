/* Paths that one file gives of another. */
#ifndef LAMINA_BASE_PATH_H
#define LAMINA_BASE_PATH_H

#include <lamina/base/draft.h>

/* The path that `name` means in the file `beside`, which may be NULL, as lam_draft_load() would ask
 * for it: with no "./" or "folder/../". It lies in the draft's memory; NULL if there is none. */
LAM_API const char *lam_path_beside(lam_draft *draft, const char *beside, const char *name);

#endif
