/* `lamina fuzzy`: runs an engine on rows of numbers. */
#include "cli.h"
#include "files.h"

#include <lamina/base/number.h>
#include <lamina/techniques/decide/fll.h>

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    LINE_LENGTH = 1 << 16,
    MOST_CELLS = 2 * LAM_FUZZY_MAX_VARIABLES,
};

/* ---- The engine ---- */

static lam_fuzzy_engine *load_engine(const char *path) {
    lam_draft draft = {0};
    lam_file file;
    const lam_fuzzy_engine_def *def =
        cli_read_file(&draft, path, LAM_FLL_MAX_BYTES, &file) ? lam_fll_read(&draft, &file) : NULL;
    lam_fuzzy_engine *engine = def ? lam_fuzzy_engine_create(def, NULL) : NULL;
    cli_tell_faults(&draft);
    lam_draft_release(&draft);
    return engine;
}

/* ---- Rows ---- */

typedef struct table {
    const lam_fuzzy_engine *engine;
    unsigned long line_number;
    char line[LINE_LENGTH + 1];
    char *cells[MOST_CELLS];
    uint32_t cell_count;
    uint32_t heading_count; /* 0 if the rows have no heading */
    bool has_begun;
    uint32_t columns[LAM_FUZZY_MAX_VARIABLES]; /* of each input */
} table;

/* Returns false, for the caller to give up with. */
static bool refuse(const table *rows, const char *at, const char *format, ...) LAM_PRINTF(3, 4);
static bool refuse(const table *rows, const char *at, const char *format, ...) {
    lam_error error;
    va_list values;
    va_start(values, format);
    lam_error_set_list(&error, LAM_INVALID, format, values);
    va_end(values);
    unsigned long column = 1;
    for (const char *letter = rows->line; letter < at; letter++) {
        column += ((unsigned char)*letter & 0xC0U) != 0x80U;
    }
    fflush(stdout);
    fprintf(stderr, "<stdin>:%lu:%lu: %s\n", rows->line_number, column, error.message);
    return false;
}

static void replace_all(char *text, const char *typed, const char *meant) {
    for (char *at = text; (at = strstr(at, typed)) != NULL;) {
        const char *rest = at + strlen(typed);
        for (const char *letter = meant; *letter; letter++) {
            *at++ = *letter;
        }
        memmove(at, rest, strlen(rest) + 1);
    }
}

/* A spreadsheet's error is a bad value: as a comment, it would drop its row without a word. */
static void cut_comment(char *line) {
    static const char *const errors[] = {"#N/A",   "#DIV/0!", "#VALUE!", "#REF!",
                                         "#NAME?", "#NUM!",   "#NULL!"};
    char *mark = line + strcspn(line, "#\x1A");
    for (size_t index = 0; index < LAM_COUNT(errors); index++) {
        if (strncmp(mark, errors[index], strlen(errors[index])) == 0) {
            return;
        }
    }
    *mark = '\0';
}

/* `last` is the character that ended the line before, and then this one. */
static bool read_line(table *rows, int *last) {
    size_t length = 0;
    int letter = getchar();
    letter = *last == '\r' && letter == '\n' ? getchar() : letter;
    rows->line_number++;
    for (; letter != EOF && letter != '\n' && letter != '\r'; letter = getchar()) {
        if (letter == '\0') {
            return refuse(rows, rows->line, "this has zero bytes, as UTF-16 does; use UTF-8 text");
        }
        if (length == LINE_LENGTH) {
            return refuse(rows, rows->line, "a line may have %d bytes at most", LINE_LENGTH);
        }
        rows->line[length++] = (char)letter;
    }
    *last = letter;
    rows->line[length] = '\0';
    cut_comment(rows->line);
    replace_all(rows->line, "\xEF\xBB\xBF", "");
    replace_all(rows->line, "\xC2\xA0", " ");
    replace_all(rows->line, "\xE2\x88\x92", "-");
    return !ferror(stdin) || refuse(rows, rows->line, "cannot read: %s", strerror(errno));
}

static char *trimmed(char *cell) {
    static const char padding[] = " \t\"";
    cell += strspn(cell, padding);
    for (char *end = cell + strlen(cell); end > cell && strchr(padding, end[-1]);) {
        *--end = '\0';
    }
    return cell;
}

/* The mark between cells, or a space for any white space. A comma is that only where it cannot be
 * a decimal one: where there are several columns, and nothing else stands between them. */
static char separator_of(const table *rows) {
    const char *line = rows->line;
    if (strchr(line, ';')) {
        return ';';
    }
    if (!strchr(line, ',') ||
        (lam_fuzzy_input_count(rows->engine) == 1 && rows->has_begun && rows->heading_count < 2)) {
        return strchr(line, '\t') && rows->heading_count > 0 && !strchr(line, ' ') ? '\t' : ' ';
    }
    for (const char *cell = line; *cell; cell += *cell == ',') {
        cell += strspn(cell, " \t");
        cell += strcspn(cell, " \t,");
        cell += strspn(cell, " \t");
        if (*cell && *cell != ',') {
            return ' ';
        }
    }
    return ',';
}

static bool split(table *rows) {
    const char separator = separator_of(rows);
    const char *marks = separator == ' ' ? " \t" : (const char[]){separator, '\0'};
    rows->cell_count = 0;
    uint32_t filled = 0;
    for (char *at = rows->line; *at;) {
        at += separator == ' ' ? strspn(at, marks) : 0;
        char *cell = at;
        at += strcspn(at, marks);
        if (*at) {
            *at++ = '\0';
        }
        cell = trimmed(cell);
        if (rows->cell_count < MOST_CELLS) {
            rows->cells[rows->cell_count++] = cell;
            filled = *cell ? rows->cell_count : filled;
        } else if (*cell) {
            return refuse(rows, cell, "a row may have %d values at most", MOST_CELLS);
        }
    }
    rows->cell_count = filled;
    return true;
}

static int lower_case(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static bool is_word(const char *cell, const char *word) {
    for (; *word && lower_case(*cell) == lower_case(*word); word++) {
        cell++;
    }
    return !*word && !*cell;
}

static bool to_number(const char *cell, double *number) {
    const char *size = cell + (*cell == '-' || *cell == '+');
    if (is_word(size, "nan") || is_word(size, "inf") || is_word(size, "infinity")) {
        *number = is_word(size, "nan") ? (double)NAN : (*cell == '-' ? -1 : 1) * (double)INFINITY;
        return true;
    }
    return *cell && lam_number_read(cell, number) == strlen(cell);
}

static bool is_heading(const table *rows) {
    for (uint32_t index = 0; index < rows->cell_count; index++) {
        double number = 0;
        if (lam_number_read(rows->cells[index], &number) > 0 ||
            to_number(rows->cells[index], &number)) {
            return false;
        }
    }
    return true;
}

/* The first with exactly that name, or else in any case; or else the number of cells. */
static uint32_t find_column(const table *rows, const char *name) {
    uint32_t found = rows->cell_count;
    for (uint32_t column = 0; column < rows->cell_count; column++) {
        if (strcmp(rows->cells[column], name) == 0) {
            return column;
        }
        found = found == rows->cell_count && is_word(rows->cells[column], name) ? column : found;
    }
    return found;
}

static bool read_heading(table *rows) {
    rows->heading_count = rows->cell_count;
    for (uint32_t input = 0; input < lam_fuzzy_input_count(rows->engine); input++) {
        const char *name = lam_fuzzy_input_name(rows->engine, input);
        const uint32_t column = find_column(rows, name);
        if (column == rows->cell_count) {
            return refuse(rows, rows->line,
                          "expected numbers, or a heading that names each input; '%s' is not here",
                          name);
        }
        rows->columns[input] = column;
    }
    return true;
}

static bool read_inputs(const table *rows, double *inputs) {
    const uint32_t count = lam_fuzzy_input_count(rows->engine);
    for (uint32_t input = 0; input < count; input++) {
        const char *name = lam_fuzzy_input_name(rows->engine, input);
        const uint32_t column = rows->heading_count > 0 ? rows->columns[input] : input;
        const char *cell = column < rows->cell_count ? rows->cells[column] : "";
        if (!*cell) {
            return refuse(rows, rows->line,
                          "there is no value for '%s'; write nan if it is unknown", name);
        }
        if (!to_number(cell, &inputs[input])) {
            const char *comma = strchr(cell, ',');
            return comma && comma[1] >= '0' && comma[1] <= '9'
                       ? refuse(rows, cell, "'%.40s' has a decimal comma; write it with a point",
                                cell)
                       : refuse(rows, cell, "expected a number for '%s', but found '%.40s'", name,
                                cell);
        }
    }
    const uint32_t most = rows->heading_count > 0 ? rows->heading_count : count;
    return rows->cell_count <= most ||
           refuse(rows, rows->cells[most],
                  "there are %u values where %u were expected: is there a decimal comma, or do the "
                  "columns need a heading?",
                  rows->cell_count, most);
}

static void print_outputs(const double *outputs, uint32_t count) {
    for (uint32_t index = 0; index < count; index++) {
        char text[400] = "nan"; /* the largest double has 309 digits */
        if (!isnan(outputs[index])) {
            lam_format(text, sizeof text, "%.9f", outputs[index]);
        }
        fputs(strcmp(text, "-0.000000000") == 0 ? text + 1 : text, stdout);
        putchar(index + 1 < count ? ' ' : '\n');
    }
}

static void print_reasons(const table *rows, const double *inputs, const lam_fuzzy_memory *memory) {
    lam_writer text = {0};
    lam_fuzzy_engine_explain(rows->engine, inputs, memory, &text);
    for (size_t at = 0; at < text.size;) {
        const char *line = (const char *)text.bytes + at;
        const size_t length = strcspn(line, "\n");
        printf("# %.*s\n", (int)length, line);
        at += length + 1;
    }
    lam_writer_release(&text);
}

static bool run_rows(const lam_fuzzy_engine *engine, bool why) {
    table rows = {engine};
    lam_fuzzy_memory memory[LAM_FUZZY_MAX_VARIABLES] = {{0}};
    for (int last = 0; last != EOF && !ferror(stdout);) {
        if (!read_line(&rows, &last)) {
            return false;
        }
        /* Only a heading may begin with other than a number. */
        rows.has_begun |= lam_number_read(rows.line + strspn(rows.line, " \t\""), &(double){0}) > 0;
        if (!split(&rows)) {
            return false;
        }
        if (rows.cell_count == 0) {
            continue;
        }
        const bool heads = !rows.has_begun && is_heading(&rows);
        rows.has_begun = true;
        double inputs[LAM_FUZZY_MAX_VARIABLES];
        if (!(heads ? read_heading(&rows) : read_inputs(&rows, inputs))) {
            return false;
        }
        if (heads) {
            continue;
        }
        if (why) {
            print_reasons(&rows, inputs, memory);
        }
        double outputs[LAM_FUZZY_MAX_VARIABLES];
        lam_fuzzy_engine_run(engine, inputs, outputs, memory);
        print_outputs(outputs, lam_fuzzy_output_count(engine));
        /* Another program may be waiting for this row before it sends the next. */
        fflush(stdout);
    }
    return true;
}

static int run(int count, char **arguments) {
    bool why = false;
    count = cli_read_options(&cli_fuzzy, count, arguments, &(cli_option){"--why", NULL, &why}, 1);
    if (count != 1) {
        return count < 0 ? CLI_MISUSED : cli_misuse(&cli_fuzzy, "name one engine's file");
    }
    lam_fuzzy_engine *engine = load_engine(arguments[0]);
    const bool done = engine && run_rows(engine, why);
    lam_fuzzy_engine_destroy(engine);
    return done ? CLI_DONE : CLI_FAILED;
}

const cli_command cli_fuzzy = {
    "fuzzy",
    "[--why] ENGINE.fll",
    "run a fuzzy engine on rows of numbers",
    "Reads a row of input values from each line of standard input, and prints a row of output\n"
    "values with nine decimals, or nan where one is undefined. Rows run in order, as one agent's.\n"
    "\n"
    "Spaces, tabs, commas or semicolons stand between values. Empty lines and # comments are\n"
    "skipped. A first row of names picks the inputs' columns, and other columns are then ignored.\n"
    "\n"
    "  --why  before each row, list the rules that fired and their degrees\n",
    run,
};
