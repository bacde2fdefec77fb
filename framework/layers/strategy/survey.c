/* Expressions over members' facts. A group is compiled before its members, and they may be of any
 * archetypes, so each name stands for a cell that is filled in from whichever member is asked. */
#include "plan.h"

#include <string.h>

#define GROUP_PREFIX "group."

enum {
    MOST_READINGS = 4 /* of one name */
};

typedef union cell {
    float number;
    lam_name name;
} cell;

/* Facts' names may have dots of their own, so "a.b" is a fact, or a field of one. */
typedef struct reading {
    lam_fact fact;
    const char *field;
} reading;

typedef struct input {
    const char *path;
    bool is_name;
    bool is_groups;
    lam_field own;                   /* where the group's lies */
    reading readings[MOST_READINGS]; /* the longest fact first */
    uint32_t reading_count;
} input;

struct survey {
    const lam_expression *expression;
    input inputs[LAM_MAX_MEMBER_INPUTS];
    uint32_t input_count;
};

typedef struct surveying {
    lam_builder *builder;
    survey *made;
    const char *text;
} surveying;

static bool is_comparison(const char *text) {
    return (text[0] == '=' || text[0] == '!') && text[1] == '=';
}

static bool is_quote(char letter) {
    return letter == '\'' || letter == '"';
}

static bool is_in_path(char letter) {
    return letter == '.' || letter == '_' || (unsigned char)letter >= 0x80 ||
           (letter >= '0' && letter <= '9') || (letter >= 'a' && letter <= 'z') ||
           (letter >= 'A' && letter <= 'Z');
}

/* Only its use tells a name from a number: it is compared with a quoted text. */
static bool is_used_as_name(const char *text, const char *path) {
    for (const char *at = strstr(text, path); at; at = strstr(at + 1, path)) {
        const char *after = at + strlen(path);
        if ((at > text && is_in_path(at[-1])) || is_in_path(*after)) {
            continue;
        }
        after += strspn(after, " \t");
        if (is_comparison(after) && is_quote(after[2 + strspn(after + 2, " \t")])) {
            return true;
        }
        const char *before = at;
        while (before > text && strchr(" \t=!", before[-1])) {
            before--;
        }
        if (before > text && is_quote(before[-1]) &&
            is_comparison(before + strspn(before, " \t"))) {
            return true;
        }
    }
    return false;
}

static lam_status bind_input(const surveying *work, input *added, lam_error *error) {
    const char *path = added->path;
    added->is_name = is_used_as_name(work->text, path);
    if (strncmp(path, GROUP_PREFIX, strlen(GROUP_PREFIX)) == 0) {
        bool own = false;
        added->is_groups = true;
        const lam_status status = lam_builder_find_path(work->builder, path + strlen(GROUP_PREFIX),
                                                        &added->own, &own, error);
        added->is_name = added->is_name && added->own.type == LAM_NAME;
        if (status == LAM_OK && added->own.type == LAM_VEC2) {
            return lam_error_set(error, LAM_INVALID, "'%s' is a vector; use '%s.x' or '%s.y'", path,
                                 path, path);
        }
        return status;
    }
    if (strchr(path, '[') || strlen(path) > LAM_NAME_LENGTH) {
        return lam_error_set(error, LAM_INVALID, "a role cannot read an item of a member's list");
    }
    char name[LAM_NAME_LENGTH + 1];
    memcpy(name, path, strlen(path) + 1);
    for (char *dot = name + strlen(name); dot && added->reading_count < MOST_READINGS;
         dot = strrchr(name, '.')) {
        *dot = '\0';
        const char *rest = path + strlen(name);
        added->readings[added->reading_count++] =
            (reading){lam_builder_watch(work->builder, name), rest + (*rest == '.')};
    }
    return LAM_OK;
}

static lam_status find_cell(void *user, const char *path, lam_field *found, lam_error *error) {
    const surveying *work = user;
    survey *made = work->made;
    uint32_t index = 0;
    while (index < made->input_count && strcmp(made->inputs[index].path, path) != 0) {
        index++;
    }
    if (index == LAM_MAX_MEMBER_INPUTS) {
        return lam_error_set(error, LAM_LIMIT, "a role's expression reads %d names at most",
                             LAM_MAX_MEMBER_INPUTS);
    }
    input *named = &made->inputs[index];
    lam_status status = LAM_OK;
    if (index == made->input_count) {
        made->input_count++;
        named->path = lam_builder_text(work->builder, path);
        status = bind_input(work, named, error);
    }
    *found = (lam_field){named->path, named->is_name ? LAM_NAME : LAM_FLOAT,
                         index * (uint32_t)sizeof(cell), sizeof(cell)};
    return status;
}

/* Of a member's own names, only those that the group gives it are known yet. */
static void note_comparison(void *user, const char *path, const char *name, const char *at) {
    lam_builder *builder = ((const surveying *)user)->builder;
    if (strncmp(path, GROUP_PREFIX, strlen(GROUP_PREFIX)) == 0) {
        lam_builder_compare(builder, path + strlen(GROUP_PREFIX), name, at);
    } else if (strcmp(path, "role") == 0 || strncmp(path, "order.", strlen("order.")) == 0) {
        lam_builder_compare(builder, path, name, at);
    }
}

const survey *lami_survey_compile(lam_compiler *compiler, const char *text) {
    lam_builder *builder = text ? lam_compiler_builder(compiler) : NULL;
    survey *made = builder ? lam_compiler_allocate(compiler, 1, sizeof *made) : NULL;
    if (!made) {
        return NULL;
    }
    surveying work = {builder, made, lam_compiler_resolve(compiler, text)};
    lam_error error;
    made->expression = lam_expression_compile(
        work.text, &(lam_scope){.find = find_cell, .user = &work, .compare = note_comparison},
        lam_compiler_arena(compiler), &error);
    if (!made->expression) {
        lam_compiler_fault(compiler, text, error.status, "%s", error.message);
    }
    return made->expression ? made : NULL;
}

/* Where an input lies in the members of one archetype. */
typedef struct whereabouts {
    lam_archetype archetype;
    lam_fact fact; /* null if they lack it */
    const lam_table *table;
    lam_field field;
} whereabouts;

static whereabouts locate(const lam_world *world, lam_agent member, const input *wanted) {
    whereabouts found = {lam_agent_archetype(world, member)};
    for (uint32_t i = 0; i < wanted->reading_count && !found.table; i++) {
        const reading *tried = &wanted->readings[i];
        found.table = lam_fact_inspect(world, member, tried->fact).table;
        if (found.table &&
            lam_table_find(found.table, tried->field, &found.field, NULL) == LAM_OK &&
            found.field.type != LAM_VEC2 && (!wanted->is_name || found.field.type == LAM_NAME)) {
            found.fact = tried->fact;
        }
    }
    return found;
}

static cell read_cell(const input *wanted, const lam_field *field, const uint8_t *values) {
    const void *at = values + field->offset;
    if (wanted->is_name) {
        return (cell){.name = *(const lam_name *)at};
    }
    if (field->type == LAM_HANDLE) {
        /* A float holds every index exactly, so two handles compare as they should. */
        const lam_agent agent = *(const lam_agent *)at;
        return (cell){lam_agent_is_null(agent) ? 0 : (float)(agent.index + 1)};
    }
    /* A turn's facts are for writing, but this only reads. */
    lam_turn reader = {0};
    memcpy(&reader.facts, &values, sizeof reader.facts);
    return (cell){(float)lam_turn_get(&reader, (lam_variable){field->type, field->offset})};
}

/* Returns a bit for each input that the member has. */
static uint32_t gather(const lam_self *self, const survey *asked, lam_agent member,
                       whereabouts *places, cell *cells) {
    uint32_t found = 0;
    for (uint32_t i = 0; i < asked->input_count; i++) {
        const input *wanted = &asked->inputs[i];
        whereabouts *place = &places[i];
        if (!wanted->is_groups &&
            place->archetype.id != lam_agent_archetype(self->world, member).id) {
            *place = locate(self->world, member, wanted);
        }
        const uint8_t *values = wanted->is_groups
                                    ? self->facts
                                    : lam_fact_get(self->world, member, place->fact, place->table);
        if (values) {
            cells[i] = read_cell(wanted, wanted->is_groups ? &wanted->own : &place->field, values);
            found |= 1U << i;
        }
    }
    return found;
}

lam_cause lami_survey_cause(const lam_self *self, const survey *asked, lam_agent member) {
    const lam_fact role = ((const strategy_plan *)self->plan)->role;
    lam_cause given = {0}; /* the group gave the role itself, so any other fact says more */
    for (uint32_t i = 0; asked && i < asked->input_count; i++) {
        const lam_fact fact = locate(self->world, member, &asked->inputs[i]).fact;
        const lam_cause cause = lam_fact_inspect(self->world, member, fact).cause;
        if (fact.id == role.id) {
            given = cause;
        } else if (cause.id != 0) {
            return cause;
        }
    }
    return given;
}

void lami_survey_run(lam_self *self, const survey *asked, float *values) {
    const seating all = seating_of(self);
    const uint32_t every = (1U << asked->input_count) - 1;
    whereabouts places[LAM_MAX_MEMBER_INPUTS] = {0};
    uint32_t seen = 0;
    for (uint32_t i = 0; i < all.count; i++) {
        cell cells[LAM_MAX_MEMBER_INPUTS];
        const uint32_t found = gather(self, asked, all.seats[i].agent, places, cells);
        seen |= found;
        values[i] =
            found == every ? lam_expression_value(asked->expression, cells) : LAM_INELIGIBLE;
        if (found == every && !isfinite(values[i])) {
            lam_self_fail(self, "\"%s\" gives %s for agent %u",
                          lam_expression_text(asked->expression),
                          isnan(values[i]) ? "NaN" : "infinity", all.seats[i].agent.index);
            values[i] = LAM_INELIGIBLE;
        }
    }
    for (uint32_t i = 0; all.count > 0 && i < asked->input_count; i++) {
        if (!(seen >> i & 1U)) {
            lam_self_warn(self,
                          "no member has '%s', so \"%s\" rules them all out; is it misspelt, or "
                          "the group's own, which is 'group.%s'?",
                          asked->inputs[i].path, lam_expression_text(asked->expression),
                          asked->inputs[i].path);
        }
    }
}
