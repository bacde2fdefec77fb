/* Binding the names in a decider's definition: parameters first, then its host or its table. */
#include "decider.h"

#include <lamina/base/number.h>

#include <float.h>
#include <string.h>

static bool is_word_letter(char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || letter == '_' ||
           (letter >= '0' && letter <= '9') || (unsigned char)letter >= 0x80;
}

static bool is_path(const char *text) {
    while (is_word_letter(*text) || (*text && strchr(".[]", *text))) {
        text++;
    }
    return *text == '\0';
}

static const char *find_argument(const lam_compiler *compiler, uint32_t depth, const char *word,
                                 size_t length) {
    for (uint32_t at = depth + 1; length > 0 && at-- > 0;) {
        for (const task_parameter *one = compiler->open[at].parameters; one; one = one->next) {
            if (strncmp(one->name, word, length) == 0 && one->name[length] == '\0') {
                return one->argument;
            }
        }
    }
    return NULL;
}

/* The length of the quoted text, path or single sign that `text` begins with, and of the word at
 * its head if a parameter could stand there. */
static size_t measure_token(const char *text, size_t *head) {
    *head = 0;
    if (*text == '\'' || *text == '"') {
        const char *close = strchr(text + 1, *text);
        return close ? (size_t)(close - text) + 1 : strlen(text);
    }
    size_t length = 0;
    while (is_word_letter(text[length]) || text[length] == '.') {
        *head += *head == length && text[length] != '.';
        length++;
    }
    *head = text[length] == '(' ? 0 : *head;
    return length > 0 ? length : 1;
}

static const char *resolve_within(lam_compiler *compiler, uint32_t depth, const char *text) {
    const char *whole = text ? find_argument(compiler, depth, text, strlen(text)) : NULL;
    if (!text || whole) {
        return whole;
    }
    char made[LAM_EXPRESSION_LENGTH + 1];
    size_t size = 0;
    bool changed = false;
    for (const char *rest = text; *rest && size < sizeof made;) {
        size_t head = 0;
        size_t length = measure_token(rest, &head);
        const char *argument = find_argument(compiler, depth, rest, head);
        if (argument) {
            const bool bare = is_path(argument);
            size += (size_t)lam_format(made + size, sizeof made - size, "%s%s%s", bare ? "" : "(",
                                       argument, bare ? "" : ")");
            length = head + (rest[head] == '.' ? 0 : length - head);
            changed = true;
        } else {
            size += (size_t)lam_format(made + size, sizeof made - size, "%.*s", (int)length, rest);
        }
        rest += length;
    }
    if (changed && size >= sizeof made) {
        lam_compiler_fault(compiler, text, LAM_LIMIT,
                           "with its parameters filled in, this passes the limit of %d bytes",
                           LAM_EXPRESSION_LENGTH);
        return "0";
    }
    const char *copy = changed ? lam_draft_copy(compiler->draft, made, size) : NULL;
    if (copy) {
        lam_draft_mark(compiler->draft, copy, size + 1, lam_draft_place(compiler->draft, text));
    }
    return copy ? copy : text;
}

const char *lam_compiler_resolve(lam_compiler *compiler, const char *text) {
    return resolve_within(compiler, compiler->depth, text);
}

void lam_compiler_parameter(lam_compiler *compiler, const char *name, const char *argument) {
    const bool is_usable = name && argument && compiler->depth > 0 && compiler->refused == 0;
    task_parameter *added =
        is_usable ? lam_draft_allocate(compiler->draft, 1, sizeof *added) : NULL;
    if (added) {
        open_part *part = current_part(compiler);
        *added = (task_parameter){name, resolve_within(compiler, compiler->depth - 1, argument),
                                  part->parameters};
        part->parameters = added;
    }
}

static lam_status find_in_table(void *user, const char *path, lam_field *found, lam_error *error) {
    lam_compiler *compiler = user;
    if (!compiler->def->facts) {
        return lam_error_set(error, LAM_NOT_FOUND,
                             "nothing is named '%s', as the decider has no table of facts", path);
    }
    const lam_status status = lam_table_find(compiler->def->facts, path, found, error);
    compiler->decider->needs_facts |= status == LAM_OK;
    return status;
}

const lam_expression *lam_compiler_expression(lam_compiler *compiler, const char *text) {
    text = lam_compiler_resolve(compiler, text);
    if (!text) {
        return NULL;
    }
    if (compiler->def->host) {
        return compiler->def->host->expression(compiler, text);
    }
    lam_error error;
    lam_expression_spot spot = {0};
    const lam_scope scope = {.find = find_in_table, .user = compiler, .spot = &spot};
    const lam_expression *expression =
        lam_expression_compile(text, &scope, lam_compiler_arena(compiler), &error);
    if (!expression) {
        const bool has_column =
            spot.reason.status != LAM_OK && lam_draft_place(compiler->draft, spot.at).line > 0;
        lam_compiler_fault(compiler, has_column ? spot.at : text, error.status, "%s",
                           has_column ? spot.reason.message : error.message);
    }
    return expression;
}

bool lam_compiler_fits(lam_compiler *compiler, const char *name, lam_type type,
                       const lam_type *declared) {
    const bool is_exact = declared && (*declared == LAM_NAME || *declared == LAM_HANDLE);
    if (is_exact ? type == *declared : type <= LAM_DOUBLE) {
        return true;
    }
    lam_compiler_fault(compiler, name, LAM_INVALID, "'%s' is a %s, but a %s is needed%s", name,
                       lam_type_text(type), is_exact ? lam_type_text(*declared) : "number",
                       type == LAM_VEC2 ? "; use its .x or .y" : "");
    return false;
}

static lam_variable bind_variable(lam_compiler *compiler, const char *name,
                                  const lam_type *declared) {
    if (!name || !*name) {
        lam_compiler_fault(compiler, NULL, LAM_INVALID, "a variable needs a name");
        return (lam_variable){0};
    }
    if (compiler->def->host) {
        return compiler->def->host->variable(compiler, name, declared);
    }
    lam_field field = {0};
    lam_error error;
    if (find_in_table(compiler, name, &field, &error) != LAM_OK) {
        lam_compiler_fault(compiler, name, error.status, "%s", error.message);
        return (lam_variable){0};
    }
    lam_compiler_fits(compiler, name, field.type, declared);
    return (lam_variable){field.type, field.offset};
}

lam_variable lam_compiler_variable(lam_compiler *compiler, const char *name) {
    return bind_variable(compiler, lam_compiler_resolve(compiler, name), NULL);
}

lam_variable lam_compiler_declare(lam_compiler *compiler, const char *name, lam_type type) {
    return bind_variable(compiler, lam_compiler_resolve(compiler, name), &type);
}

lam_trait_pair lam_compiler_trait(lam_compiler *compiler, const char *name) {
    name = lam_compiler_resolve(compiler, name);
    if (name && compiler->def->host) {
        return compiler->def->host->trait(compiler, name);
    }
    char base[LAM_NAME_LENGTH + sizeof "base."];
    lam_format(base, sizeof base, "base.%s", name ? name : "");
    const uint32_t failures = compiler->draft->failures;
    lam_trait_pair pair = {.shifted = bind_variable(compiler, name, NULL)};
    if (compiler->draft->failures == failures) {
        pair.base = bind_variable(compiler, base, NULL);
    }
    return pair;
}

lam_news lam_compiler_news(lam_compiler *compiler, const char *text) {
    text = lam_compiler_resolve(compiler, text);
    const size_t length = text ? strcspn(text, ".") : 0;
    if (length == 0 || length > LAM_NAME_LENGTH) {
        lam_compiler_fault(compiler, text, LAM_INVALID,
                           "expected the name of an event, such as alarm or noticed.intruder");
        return (lam_news){0};
    }
    if (compiler->def->host) {
        return compiler->def->host->news(compiler, text);
    }
    lam_word name = {""};
    memcpy(name.text, text, length);
    return (lam_news){lam_name_of(name.text), lam_name_of(text + length + (text[length] == '.'))};
}

lam_name lam_compiler_name(lam_compiler *compiler, const char *text) {
    text = lam_compiler_resolve(compiler, text);
    return text && compiler->def->host ? compiler->def->host->name(compiler, text)
                                       : lam_name_of(text);
}

const lam_expression *lam_compiler_bounded(lam_compiler *compiler, const char *setting,
                                           const char *text, float least, float most) {
    const lam_expression *expression = lam_compiler_expression(compiler, text);
    uint32_t inputs = 0;
    if (!expression) {
        return NULL;
    }
    lam_expression_inputs(expression, &inputs);
    const float value = inputs == 0 ? lam_expression_value(expression, &inputs) : least;
    if (value >= least && value <= most) {
        return expression;
    }
    if (most < FLT_MAX) {
        lam_compiler_fault(compiler, text, LAM_INVALID, "'%s' must be from %g to %.7g, but is %s",
                           setting, (double)least, (double)most, text);
    } else if (least > -FLT_MAX) {
        lam_compiler_fault(compiler, text, LAM_INVALID,
                           "'%s' must be a finite number of at least %g, but is %s", setting,
                           (double)least, text);
    } else {
        lam_compiler_fault(compiler, text, LAM_INVALID, "'%s' must be a finite number, but is %s",
                           setting, text);
    }
    return expression;
}

static void note_term(lam_compiler *compiler, const char *set, const char *name, bool defines) {
    const lam_decider_host *host = compiler->def->host;
    if (host && host->term && set && name) {
        /* The shared sets' names have a space, and no parameter stands for those. */
        host->term(compiler, strchr(set, ' ') ? set : lam_compiler_resolve(compiler, set),
                   lam_compiler_resolve(compiler, name), defines);
    }
}

void lam_compiler_define(lam_compiler *compiler, const char *set, const char *name) {
    note_term(compiler, set, name, true);
}

void lam_compiler_mention(lam_compiler *compiler, const char *set, const char *name) {
    note_term(compiler, set, name, false);
}
