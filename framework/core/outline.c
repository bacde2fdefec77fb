#include <lamina/base/number.h>
#include <lamina/core/outline.h>

enum {
    LONGEST_TEXT = 512
};

void lam_outline_add(const lam_outline *outline, const lam_outline_row *row, const char *format,
                     ...) {
    if (!outline || !outline->row) {
        return;
    }
    char text[LONGEST_TEXT];
    va_list arguments;
    va_start(arguments, format);
    lam_format_list(text, sizeof text, format, arguments);
    va_end(arguments);
    lam_outline_row whole = *row;
    whole.label = row->label ? row->label : "";
    whole.text = text;
    outline->row(outline->user, &whole);
}
