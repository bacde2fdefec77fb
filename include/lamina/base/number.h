/* Numbers to and from text, with a point for decimals whatever the process's locale. */
#ifndef LAMINA_BASE_NUMBER_H
#define LAMINA_BASE_NUMBER_H

#include <lamina/base/api.h>

#include <stdarg.h>

/* Reads a decimal such as "-12", ".5" or "1e-3" from the start of `text`, to the nearest double.
 * Returns the bytes used: 0 if no number begins there. One that is too large gives infinity. */
LAM_API size_t lam_number_read(const char *text, double *number);

/* As vsnprintf() and snprintf(), in the "C" locale. Widths and precisions may be `*`. Errors and
 * lam_write_text() are formatted this way. */
LAM_API int lam_format_list(char *text, size_t size, const char *format, va_list values)
    LAM_PRINTF(3, 0);
LAM_API int lam_format(char *text, size_t size, const char *format, ...) LAM_PRINTF(3, 4);

#endif
