/* Files as people save them, turned into plain UTF-8 for a reader. */
#ifndef LAMINA_BASE_TEXT_H
#define LAMINA_BASE_TEXT_H

#include <lamina/base/draft.h>

/* Takes UTF-8, UTF-16 or UTF-32, or with a warning Windows-1252, and any kind of line ending. Gives
 * valid UTF-8 with "\n" between lines, and no byte-order mark or control character but the tab. It
 * lies in the draft's memory, and may be changed. NULL after a fault, as for more than
 * `most_bytes`.
 */
LAM_API char *lam_text_decode(lam_draft *draft, const lam_file *file, size_t most_bytes);

/* The number of characters in `size` bytes of UTF-8. */
LAM_API uint32_t lam_text_columns(const char *text, size_t size);

/* The bytes in the space that `text` begins with, be it no-break, thin, wide or invisible; or 0. A
 * tab is not one. */
LAM_API size_t lam_text_space(const char *text);

#endif
