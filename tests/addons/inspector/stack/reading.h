/* An agent's rows as one text. A line is a mark, two spaces for each step of depth, the label, '?'
 * for a choice, a colon, the text, and any share in brackets. The marks are ' ' for plain, '*' for
 * live, '.' for idle, '~' for suppressed and '!' for trouble. */
#ifndef TESTS_INSPECTOR_STACK_READING_H
#define TESTS_INSPECTOR_STACK_READING_H

#include <layers/tactics/camp.h>

#include <lamina/addons/inspector/stack.h>

/* It checks that the rows nest properly and that looking changes no hash. The text lasts until the
 * next call. */
const char *read_mind(lam_world *world, lam_agent agent);

/* The first row with that label in the last reading, which must have one. Its texts are NULL. */
lam_outline_row row_read(const char *label);
uint32_t rows_read(void);

#endif
