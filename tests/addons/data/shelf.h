/* Files in memory, and what the add-on makes of them. */
#ifndef TESTS_DATA_SHELF_H
#define TESTS_DATA_SHELF_H

#include "support/harness.h"

#include <lamina/addons/data.h>
#include <lamina/lamina.h>

/* There is one shelf. It keeps pointers, so texts must outlast their use. A NULL text takes the
 * file away. */
void shelf_clear(void);
void shelf_put(const char *path, const char *text);
lam_loader shelf_loader(void);

/* With the standard layers. `allocator` may be NULL. */
lam_world *standard_world(const lam_allocator *allocator);

/* The texts that these give last until the next call of the same function. */

/* A tree as `{a:[1,2],b:~}`, or else its faults. Warnings come ahead of the tree. */
const char *parsed(const char *path, const char *text);
const char *parsed_bytes(const char *path, const void *bytes, size_t size);
void write_tree(lam_writer *text, const lam_value *value);

/* The faults that a check of the shelf's file finds; "" if there are none. */
const char *checked_with(const lam_data_check_def *def);

/* The same for `text`, as "a.yaml". */
const char *checked(const char *text);

float trait_of(lam_world *world, lam_agent agent, const char *name);

#endif
