/* Sprite sheets from Aseprite's JSON exports (File > Export Sprite Sheet, as a hash or an array).
 * Link with lamina-data. docs/sheets.md says what is read.
 *
 *     lam_draft draft = {0};
 *     const lam_sheet *sheet = lam_aseprite_load(&draft, "guard.json");
 *     if (!sheet) {
 *         lam_draft_error(&draft, &error);   // guard.json:9:17: 'duration' is 0, but ...
 *     }
 *     ...
 *     lam_draft_release(&draft);             // and the sheet with it
 */
#ifndef LAMINA_ADDONS_DATA_ASEPRITE_H
#define LAMINA_ADDONS_DATA_ASEPRITE_H

#include <lamina/base/draft.h>
#include <lamina/layers/animation/sheet.h>

/* The sheet lives in the draft's memory. NULL after a fault, and every fault is in the draft with
 * its place. The first goes through the draft's loader, or else to the disk. */
LAM_API const lam_sheet *lam_aseprite_load(lam_draft *draft, const char *path);
LAM_API const lam_sheet *lam_aseprite_read(lam_draft *draft, const lam_file *file);

#endif
