#include "cli.h"

#include <lamina/base/names.h>
#include <lamina/base/number.h>
#include <lamina/techniques/space/cells.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

void cli_say(const char *format, ...) {
    va_list values;
    va_start(values, format);
    fputs("lamina: ", stderr);
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
    va_end(values);
}

int cli_misuse(const cli_command *command, const char *format, ...) {
    va_list values;
    va_start(values, format);
    fprintf(stderr, "lamina %s: ", command->name);
    vfprintf(stderr, format, values);
    va_end(values);
    fprintf(stderr, "\nusage: lamina %s %s\n'lamina %s --help' says more.\n", command->name,
            command->operands, command->name);
    return CLI_MISUSED;
}

static const cli_option *find_option(const cli_command *command, const char *argument,
                                     const cli_option *options, uint32_t count) {
    char name[LAM_NAME_LENGTH + 1];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(argument, "="), argument);
    lam_hint hint = {name};
    lam_hint_offer(&hint, "--help");
    for (uint32_t i = 0; i < count; i++) {
        if (strcmp(options[i].name, name) == 0) {
            return &options[i];
        }
        lam_hint_offer(&hint, options[i].name);
    }
    cli_misuse(command, "there is no option '%s'%s", name, lam_hint_text(&hint));
    return NULL;
}

int cli_read_options(const cli_command *command, int count, char **arguments,
                     const cli_option *options, uint32_t option_count) {
    int operands = 0;
    bool options_ended = false;
    for (int i = 0; i < count; i++) {
        char *argument = arguments[i];
        if (options_ended || argument[0] != '-' || argument[1] == '\0') {
            arguments[operands++] = argument;
            continue;
        }
        if (strcmp(argument, "--") == 0) {
            options_ended = true;
            continue;
        }
        const cli_option *option = find_option(command, argument, options, option_count);
        if (!option) {
            return -1;
        }
        const char *equals = strchr(argument, '=');
        if (option->flag && equals) {
            cli_misuse(command, "%s takes no value", option->name);
            return -1;
        }
        if (option->flag) {
            *option->flag = true;
            continue;
        }
        if (equals ? equals[1] == '\0' : i + 1 == count) {
            cli_misuse(command, "%s needs a value", option->name);
            return -1;
        }
        *option->value = equals ? equals + 1 : arguments[++i];
    }
    return operands;
}

bool cli_read_count(const cli_command *command, const char *option, const char *text,
                    uint32_t least, uint32_t most, uint32_t *count) {
    double number = *count;
    if (text && (!*text || lam_number_read(text, &number) != strlen(text) || number < least ||
                 number > most || number != floor(number))) {
        cli_misuse(command, "%s takes a whole number from %u to %u, not '%s'", option, least, most,
                   text);
        return false;
    }
    *count = (uint32_t)number;
    return true;
}

char *cli_put_number(char *text, double value, int decimals) {
    double scaled = fabs(value);
    for (int i = 0; i < decimals; i++) {
        scaled *= 10;
    }
    if (!(scaled < (double)INT64_MAX)) {
        return text + lam_format(text, CLI_NUMBER_LENGTH, "%.*f", decimals, value);
    }
    uint64_t rest = (uint64_t)llrint(scaled);
    if (value < 0 && rest > 0) {
        *text++ = '-';
    }
    char digits[CLI_NUMBER_LENGTH];
    int count = 0;
    for (; rest > 0 || count <= decimals; rest /= 10) {
        digits[count++] = (char)('0' + rest % 10);
    }
    while (count > 0) {
        if (count == decimals) {
            *text++ = '.';
        }
        *text++ = digits[--count];
    }
    return text;
}

bool cli_read_point(const cli_command *command, const char *option, const char *text,
                    lam_vec2 *point) {
    double x = 0;
    double y = 0;
    const size_t first = lam_number_read(text, &x);
    const char *rest = first > 0 && text[first] == ',' ? text + first + 1 : "";
    rest += strspn(rest, " ");
    if (!*rest || lam_number_read(rest, &y) != strlen(rest) ||
        fmax(fabs(x), fabs(y)) > LAM_MAX_CELLS) {
        cli_misuse(command, "%s takes a cell's column and row, as in 12,7; not '%s'", option, text);
        return false;
    }
    *point = lam_vec2_make((float)x, (float)y);
    return true;
}
