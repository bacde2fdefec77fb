/* Reading names, which may hold any bytes. */
#ifndef LAMINA_INSPECTOR_LETTERS_H
#define LAMINA_INSPECTOR_LETTERS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The bytes of the character that `text` begins with, or 0 if it is not UTF-8. */
size_t lami_letter_read(const char *text, uint32_t *point);

/* A terminal obeys these, or they end a line or turn its direction. */
bool lami_letter_is_control(uint32_t point);

#endif
