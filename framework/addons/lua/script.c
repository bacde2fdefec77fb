/* A script's settings, and loading one for an archetype. */
#include "host.h"

#include <lamina/base/number.h>

#include <string.h>

enum {
    MOST_ARGUMENTS = 1 << 16, /* values within `args` */
    MOST_COMPARED = 32,       /* keys of `args`, if they are to be searched for misspellings */
};

/* ---- Forms ---- */

#define SCRIPT(member, kind) LAM_SETTING(lam_lua_script_def, member, kind)
#define COMMON_SETTINGS                                                                            \
    {SCRIPT(file, LAM_SET_FILE)}, {SCRIPT(code, LAM_SET_TEXT)}, {SCRIPT(call, LAM_SET_TEXT)}, {    \
        SCRIPT(args, LAM_SET_VALUE)                                                                \
    }

static void read_child(lam_draft *draft, const lam_value *value, void *target);

static const lam_setting child_settings[] = {
    {LAM_SETTING(lam_lua_task, name, LAM_SET_TEXT), .required = true},
    {LAM_SETTING_TASK("do", lam_lua_task, task)},
};
static const lam_form child_form = {LAM_FORM("a script's task", lam_lua_task, child_settings), "do",
                                    "name", read_child};

static void read_child(lam_draft *draft, const lam_value *value, void *target) {
    if (value->kind != LAM_VALUE_MAP || lam_value_find(value, "do")) {
        lam_form_read_parts(draft, value, &(lam_form_part){&child_form, target}, 1);
    } else {
        lam_task_read_among(draft, value, &child_form, target, &((lam_lua_task *)target)->task);
    }
}

const lam_form *lami_role_form(lami_role role) {
    static const lam_setting of_action[] = {
        COMMON_SETTINGS,
        {LAM_SETTING_LIST("facts", lam_lua_script_def, variables, variable_count, LAM_SET_STRUCT),
         .form_of = lam_variable_form},
    };
    static const lam_setting of_task[] = {
        COMMON_SETTINGS,
        {LAM_SETTING_LIST("tasks", lam_lua_script_def, tasks, task_count, LAM_SET_STRUCT),
         .form = &child_form},
        {SCRIPT(priority, LAM_SET_INT), .least = LAM_NO_LEAST},
    };
    static const lam_setting of_value[] = {COMMON_SETTINGS};
    static const lam_form forms[] = {
        [LAMI_ACTION] = {LAM_FORM("'lua'", lam_lua_script_def, of_action)},
        [LAMI_TASK] = {LAM_FORM("lua", lam_lua_script_def, of_task), .main = "file"},
        [LAMI_VALUE] = {LAM_FORM("'lua'", lam_lua_script_def, of_value)},
    };
    return &forms[role];
}

const lam_table *lami_standing_table(void) {
    static const lam_field fields[] = {
        LAM_FIELD(lami_standing, broken, LAM_UINT32),
        LAM_FIELD(lami_standing, under_way, LAM_BOOL),
    };
    static const lam_table table = LAM_TABLE(lami_standing, fields);
    return &table;
}

/* ---- Loading ---- */

const char *lami_role_refusal(lami_role role, const char *word) {
    if (role != LAMI_TASK && lami_is_among(word, LAMI_WORDS_OF_TASKS)) {
        return "is only for a task, as in the tactics layer";
    }
    if (role == LAMI_VALUE && lami_is_among(word, LAMI_WORDS_OF_DOERS)) {
        return "is not for a computed value, which only reads and returns";
    }
    return NULL;
}

void lami_script_mix(lami_script *script, const char *text) {
    text = text ? text : "";
    script->fingerprint = (uint32_t)lam_hash_bytes(script->fingerprint, text, strlen(text) + 1) | 1;
}

void lami_script_point_at(const lami_script *script, lam_builder *builder,
                          const lami_mention *mention) {
    if (script->survey.unplaced) {
        lam_error where;
        lam_error_set(&where, LAM_OK, "%s:%u", mention->place.file, (unsigned)mention->place.line);
        lam_builder_place(builder, where.message, NULL);
    }
}

/* `room` is how many more values there may be. */
static bool copy_arguments(lami_script *script, lam_builder *builder, const lam_value *from,
                           lam_value *to, uint32_t depth, uint32_t *room) {
    if (depth > LAM_VALUE_DEPTH || from->count > *room) {
        return false;
    }
    *room -= from->count;
    lam_value *items = lam_builder_allocate(builder, from->count, sizeof *items);
    *to = (lam_value){from->kind, items ? from->count : 0, items,
                      lam_builder_text(builder, from->text),
                      .key = lam_builder_text(builder, from->key)};
    lami_script_mix(script, to->key);
    lami_script_mix(script, to->text);
    if (from->kind == LAM_VALUE_SCALAR && lam_name_letter(to->text) > 0) {
        lami_word *word = lam_draft_allocate(script->survey.draft, 1, sizeof *word);
        if (word) {
            *word = (lami_word){to->text, true, script->survey.words};
            script->survey.words = word;
            script->survey.word_count++;
        }
    }
    for (uint32_t i = 0; i < to->count; i++) {
        if (!copy_arguments(script, builder, &from->items[i], &items[i], depth + 1, room)) {
            return false;
        }
    }
    lami_script_mix(script, lam_value_kind_text(from->kind));
    return true;
}

static void take_arguments(lami_script *script, lam_builder *builder, const lam_value *args) {
    script->reads_args = lami_survey_find(&script->survey, "args") != NULL;
    if (!args || args->kind == LAM_VALUE_NOTHING) {
        return;
    }
    const lam_place place = args->place.line > 0 ? args->place : script->origin;
    lam_value *copy = lam_builder_allocate(builder, 1, sizeof *copy);
    uint32_t room = MOST_ARGUMENTS;
    if (args->kind != LAM_VALUE_MAP) {
        lami_survey_fault(&script->survey, place, LAM_INVALID, "'args' must be a map, but is %s",
                          lam_value_kind_text(args->kind));
    } else if (copy && !copy_arguments(script, builder, args, copy, 0, &room)) {
        lami_survey_fault(&script->survey, place, LAM_LIMIT,
                          "'args' may have %d values, within each other %d deep", MOST_ARGUMENTS,
                          LAM_VALUE_DEPTH);
    }
    script->args = copy;
}

/* The `a` of `args.a.b`; or "" for any other mention. */
static lam_word argument_of(const lami_mention *mention) {
    lam_word key = {""};
    if (mention->name && !mention->unsure && !mention->assigned &&
        strcmp(mention->word, "args") == 0) {
        lam_format(key.text, sizeof key.text, "%.*s", (int)strcspn(mention->name, "."),
                   mention->name);
    }
    return key;
}

static bool is_read(const lami_survey *survey, const char *key) {
    const lami_mention *mention = survey->mentions;
    while (mention && strcmp(argument_of(mention).text, key) != 0) {
        mention = mention->next;
    }
    return mention != NULL;
}

/* An argument may be left out, so only a near miss of one that is given but unused is suspect. */
static void check_arguments(const lami_script *script) {
    const char *unused[MOST_COMPARED];
    uint32_t count = 0;
    for (uint32_t i = 0; i < script->args->count && count < MOST_COMPARED; i++) {
        unused[count] = script->args->items[i].key;
        count += unused[count] && !is_read(&script->survey, unused[count]);
    }
    for (const lami_mention *mention = script->survey.mentions; mention; mention = mention->next) {
        const lam_word key = argument_of(mention);
        if (!*key.text || lam_value_find(script->args, key.text)) {
            continue;
        }
        lam_hint hint = {key.text};
        for (uint32_t i = 0; i < count; i++) {
            lam_hint_offer(&hint, unused[i]);
        }
        if (*lam_hint_text(&hint)) {
            lami_survey_fault(&script->survey, mention->place, LAM_SUSPECT, "'args' has no '%s'%s",
                              key.text, lam_hint_text(&hint));
        }
    }
}

static void take_texts(lami_script *script, lam_builder *builder) {
    const lami_survey *survey = &script->survey;
    script->texts = lam_builder_allocate(builder, survey->word_count, sizeof *script->texts);
    for (const lami_word *word = survey->words; word && script->texts; word = word->next) {
        if (word->quoted) {
            script->texts[script->text_count++] =
                (lami_text){lam_name_of(word->text), lam_builder_text(builder, word->text)};
        }
    }
    for (const lami_mention *mention = survey->mentions; mention; mention = mention->next) {
        const char *refusal = lami_role_refusal(script->role, mention->word);
        if (refusal && !mention->unsure) {
            lami_survey_fault(survey, lam_draft_place(survey->draft, mention->word), LAM_INVALID,
                              "'%s' %s", mention->word, refusal);
        } else if (mention->name && *mention->name && lami_is_among(mention->word, "act animate")) {
            lami_script_point_at(script, builder, mention);
            lam_builder_name(builder, mention->name);
        }
    }
}

/* Its coroutines carry on if the archetype's next version has the same script in the same place. */
static void release(void *data) {
    const lami_script *script = data;
    lami_host *host = script->host;
    bool carries_on = false;
    for (lami_script **link = &host->scripts; *link;) {
        if (*link == script) {
            *link = script->next;
        } else {
            carries_on |=
                (*link)->key == script->key && (*link)->fingerprint == script->fingerprint;
            link = &(*link)->next;
        }
    }
    for (lami_run *run = host->newest; run && !carries_on; run = run->made_before) {
        if (run->key == script->key && run->fingerprint == script->fingerprint) {
            lami_run_close(host, run);
        }
    }
    luaL_unref(host->sandbox.lua, LUA_REGISTRYINDEX, script->chunk);
}

static bool check_settings(lam_builder *builder, lami_role role, const lam_lua_script_def *def) {
    if (def && lam_builder_is_misread(builder, &def->file)) {
        return false;
    }
    if (!def || (def->file.text != NULL) == (def->code != NULL)) {
        lam_builder_fault(builder, def ? def->code : NULL, LAM_INVALID,
                          "a script needs either `file` or `code`");
    } else if (role != LAMI_ACTION && (def->variables || def->variable_count > 0)) {
        lam_builder_fault(builder, def, LAM_INVALID, "only an action has variables of its own");
    } else if (role != LAMI_TASK && (def->tasks || def->task_count > 0 || def->priority != 0)) {
        lam_builder_fault(builder, def, LAM_INVALID, "only a task has tasks and a priority");
    } else {
        return lam_builder_is_ok(builder);
    }
    return false;
}

static void compile(lami_script *script, lam_builder *builder, const lam_lua_script_def *def) {
    lam_draft *draft = lam_builder_draft(builder);
    const lam_place given = lam_draft_place(draft, def->code ? def->code : def->file.path);
    lam_place origin = def->code && given.line > 0 ? given : (lam_place){def->file.path, 1, 1};
    origin.file = lam_builder_text(builder, origin.file ? origin.file : "(code)");
    script->origin = origin;
    script->survey = (lami_survey){draft, origin, given.line == 0, def->call};
    lami_source source;
    script->chunk = lami_survey_load(&script->survey, &script->host->sandbox, &source,
                                     def->code ? &(lam_file){.text = def->code} : &def->file,
                                     def->code ? LAMI_CHUNK_BODY : LAMI_CHUNK_SCRIPT);
    lami_source_release(&source);
    if (script->survey.only_defines && !def->call) {
        lami_survey_fault(&script->survey, given.line > 0 ? given : origin, LAM_INVALID,
                          "the script only defines functions; name the one to run in `call`");
    }
}

lami_script *lami_script_load(lami_host *host, lam_builder *builder, lami_role role,
                              const lam_lua_script_def *def, const char *label, const char *owner) {
    lami_script *script = check_settings(builder, role, def)
                              ? lam_builder_allocate(builder, 1, sizeof *script)
                              : NULL;
    if (!script) {
        return NULL;
    }
    *script = (lami_script){host, role, .key = lam_hash_bytes(role, label, strlen(label)),
                            .call = def->call ? lam_builder_text(builder, def->call) : NULL,
                            .owner = lam_builder_text(builder, owner)};
    compile(script, builder, def);
    if (script->chunk == 0) {
        return NULL;
    }
    script->line = script->survey.line;
    script->fingerprint = (uint32_t)script->survey.fingerprint;
    lami_script_mix(script, script->call);
    script->next = host->scripts;
    host->scripts = script;
    if (!lam_builder_cleanup(builder, release, script)) {
        return NULL;
    }
    take_arguments(script, builder, def->args);
    if (script->args && script->args->count <= MOST_COMPARED) {
        check_arguments(script);
    }
    take_texts(script, builder);
    lam_builder_note(builder, "%s: Lua in %s%s%s", owner, script->origin.file,
                     def->call ? ", function " : "", def->call ? def->call : "");
    return script;
}

/* The innermost line of the script's own in a coroutine that waits, or 0. */
static uint32_t line_waited_at(lua_State *thread) {
    lua_Debug frame;
    for (int level = 0; thread && lua_getstack(thread, level, &frame); level++) {
        if (lua_getinfo(thread, "l", &frame) && frame.currentline > 0) {
            return (uint32_t)frame.currentline;
        }
    }
    return 0;
}

void lami_script_whereabouts(const lami_script *script, const lami_standing *standing,
                             lam_agent agent, char *text, size_t size) {
    const lami_run *run = lami_run_find(script->host, agent, script->key);
    const uint32_t line = run ? line_waited_at(run->thread) : 0;
    const lam_place place = lami_place_within(script->origin, line > 0 ? line : script->line, 1);
    const char *folder_end = strrchr(place.file, '/');
    const char *file = folder_end ? folder_end + 1 : place.file;
    if (standing->broken == script->fingerprint) {
        lam_format(text, size, "%s stopped on an error", file);
    } else if (line > 0) {
        lam_format(text, size, "waits at %s:%u", file, (unsigned)place.line);
    } else {
        lam_format(text, size, "%s", file);
    }
}
