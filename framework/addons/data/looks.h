/* The files that the animation layer names: sheets and tables. */
#ifndef LAMINA_DATA_LOOKS_H
#define LAMINA_DATA_LOOKS_H

#include "resolve.h"

#include <lamina/layers/animation/sheet.h>

/* NULL after a fault. */
const lam_sheet *lami_aseprite_read_tree(lam_draft *draft, const lam_value *root);

#endif
