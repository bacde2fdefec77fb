/* Random definitions in which every technique stands within every other.
 *
 * Each part is named by its path, a character for each level, so a trace can be judged with no
 * model of the techniques:
 *
 *     0 to 2    children of which one runs at a time
 *     A to C    children that run side by side
 *     a to c    a machine's states, which say ">PATH" as they enter and "<PATH" as they exit
 *     U to W    a fuzzy machine's states, likewise
 *     $         what runs only with the token `turn`
 *
 * A leaf is an `act` whose word is a letter, for its outcome, and then its path.
 */
#ifndef TESTS_DECIDE_NESTING_MAKER_H
#define TESTS_DECIDE_NESTING_MAKER_H

#include <lamina/base/stream.h>

/* Each `edit` but 0 leaves some parts out and changes some times. The text lies in `text`. */
const char *nesting_make(lam_writer *text, uint64_t seed, uint64_t edit);

#endif
