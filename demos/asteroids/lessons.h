/* Lessons: what the radar showed while something was coming at the ship, and what whoever had the
 * seat did about it, as rows for `lamina train`. docs/asteroids-learning.md has the columns.
 */
#ifndef ASTEROIDS_LESSONS_H
#define ASTEROIDS_LESSONS_H

#include "shell/shell.h"

shell_lessons_def lessons_functions(void);

#endif
