/* Damage to saves that gets past their checksum. */
#ifndef TESTS_DAMAGE_H
#define TESTS_DAMAGE_H

#include <lamina/base/random.h>
#include <lamina/base/stream.h>

/* Makes the checksum of a changed save right again. */
void reseal(lam_writer *save);

/* A copy with a few bytes changed, and its checksum mended so that the damage gets in. */
lam_writer damaged_copy(const lam_writer *save, lam_random *random);

#endif
