/* Loading a text, and listing what it uses of an agent's. */
#include "survey.h"

#include <string.h>

void lami_survey_fault(const lami_survey *survey, lam_place place, lam_status status,
                       const char *format, ...) {
    lam_error fault;
    va_list values;
    va_start(values, format);
    lam_error_set_list(&fault, status, format, values);
    va_end(values);
    if (survey->unplaced) {
        lam_draft_fault_at(survey->draft, place, status, "%s:%u: %s", place.file,
                           (unsigned)place.line, fault.message);
    } else {
        lam_draft_fault_at(survey->draft, place, status, "%s", fault.message);
    }
}

const lami_mention *lami_survey_find(const lami_survey *survey, const char *word) {
    const lami_mention *mention = survey->mentions;
    while (mention && strcmp(mention->word, word) != 0) {
        mention = mention->next;
    }
    return mention;
}

typedef struct surveying {
    lami_survey *survey;
    const lami_source *source;
    lami_chunk_kind kind;
    lami_mention **mentions_end;
    lami_word **words_end;
    uint32_t mention_count;
    int chunk;
    lami_mishap mishap;
} surveying;

/* ---- Mentions ---- */

/* Pushes the name that follows a word, or nil. Returns the last lexeme of the whole. */
static const lami_lexeme *push_name(lua_State *lua, const lami_lexeme *word,
                                    const lami_lexeme **first) {
    const lami_lexeme *last = word;
    const lami_lexeme *text = word + 1 + lami_lexeme_is(word + 1, "( [");
    if (text->kind == LAMI_LEXEME_TEXT && !lami_lexeme_is(text + 1, "..") &&
        !memchr(text->text, '\\', text->length)) {
        lami_push_lexeme(lua, text);
        *first = text;
        return text + lami_lexeme_is(text + 1, "]");
    }
    *first = lami_lexeme_is(word + 1, ".") ? word + 2 : word;
    luaL_Buffer path;
    luaL_buffinit(lua, &path);
    for (; lami_lexeme_is(last + 1, "."); last += 2) {
        luaL_addstring(&path, last == word ? "" : ".");
        luaL_addlstring(&path, last[2].text, last[2].length);
    }
    luaL_pushresult(&path);
    if (last == word) {
        lua_pushnil(lua);
    }
    return last;
}

static bool is_tested(const lami_lexeme *word, const lami_lexeme *last) {
    if (lami_lexeme_is(word - 1, "not")) {
        return !lami_lexeme_is(last + 1, "[ : ( ^");
    }
    return lami_lexeme_is(word - 1, "if elseif while") &&
           lami_lexeme_is(last + 1, "then do and or");
}

static bool is_listed(const lami_lexeme *word, const lami_lexeme *last) {
    return (lami_lexeme_is(word - 1, "#") && !lami_lexeme_is(last + 1, "[ : (")) ||
           (lami_lexeme_is(word - 1, "(") && lami_lexeme_is(word - 2, "ipairs") &&
            lami_lexeme_is(last + 1, ")"));
}

/* Whether the text on top is new to the survey. */
static bool is_new(lua_State *lua) {
    lua_pushvalue(lua, -1);
    const bool unseen = lua_rawget(lua, LAMI_SEEN) == LUA_TNIL;
    lua_pop(lua, 1);
    lua_pushboolean(lua, true);
    lua_rawset(lua, LAMI_SEEN);
    return unseen;
}

static const char *keep(const lami_survey *survey, const char *text, const lami_lexeme *at) {
    const char *copy = text ? lam_draft_copy(survey->draft, text, strlen(text)) : NULL;
    lam_draft_mark_text(survey->draft, copy, lami_survey_place(survey, at));
    return copy;
}

static void note_mention(lua_State *lua, surveying *work, const lami_lexeme *at) {
    lami_survey *survey = work->survey;
    const char *word = lami_push_lexeme(lua, at);
    const bool unsure = lua_getfield(lua, LAMI_DEFINED, word) != LUA_TNIL;
    const bool is_called = lami_lexeme_is(at + 1, "( {") || at[1].kind == LAMI_LEXEME_TEXT;
    if (lua_toboolean(lua, -1) ||
        (unsure && !is_called && !lami_lexeme_is(at, "args facts signals"))) {
        return;
    }
    const lami_lexeme *first = NULL;
    const lami_lexeme *last = push_name(lua, at, &first);
    const char *name = lua_tostring(lua, -1);
    const bool assigned = lami_source_is_assigned(work->source, last);
    const bool tested = is_tested(at, last);
    const bool listed = is_listed(at, last);
    lua_pushfstring(lua, "%d%d%d%s %s", assigned, tested, listed, word, name ? name : "");
    if (!is_new(lua)) {
        return;
    }
    lami_mention *mention = lam_draft_allocate(survey->draft, 1, sizeof *mention);
    const char *kept = keep(survey, word, at);
    if (mention && kept) {
        *mention = (lami_mention){kept,
                                  keep(survey, name, first),
                                  lami_survey_place(survey, first),
                                  assigned,
                                  tested,
                                  unsure,
                                  listed};
        *work->mentions_end = mention;
        work->mentions_end = &mention->next;
        work->mention_count++;
    }
}

static void note_word(lua_State *lua, surveying *work, const lami_lexeme *at) {
    lami_survey *survey = work->survey;
    const bool quoted = at->kind == LAMI_LEXEME_TEXT;
    lua_pushfstring(lua, "%c%s", quoted ? '"' : '.', lami_push_lexeme(lua, at));
    lami_word *word = is_new(lua) ? lam_draft_allocate(survey->draft, 1, sizeof *word) : NULL;
    const char *text = word ? lam_draft_copy(survey->draft, at->text, at->length) : NULL;
    if (text) {
        *word = (lami_word){text, quoted};
        *work->words_end = word;
        work->words_end = &word->next;
        survey->word_count++;
    }
}

static void note_uses(lua_State *lua, surveying *work, const bool *unreached) {
    const lami_source *source = work->source;
    const int top = lua_gettop(lua);
    for (uint32_t i = 1; i + 1 < source->count; i++) {
        const lami_lexeme *at = &source->lexemes[i];
        if (unreached[i]) {
            continue;
        }
        if (lami_source_is_variable(source, at)) {
            if (lami_lexeme_is(at, LAMI_WORDS_OF_AGENTS)) {
                note_mention(lua, work, at);
            }
        } else if ((at->kind == LAMI_LEXEME_TEXT || at->kind == LAMI_LEXEME_NAME) &&
                   at->length - 1 < LAM_NAME_LENGTH && work->kind != LAMI_CHUNK_DATA) {
            note_word(lua, work, at);
        }
        lua_settop(lua, top);
        if (work->survey->word_count > LAM_LUA_MAX_NAMES ||
            work->mention_count > LAM_LUA_MAX_NAMES) {
            lami_survey_fault(work->survey, lami_survey_place(work->survey, at), LAM_LIMIT,
                              "a script may have %d different fields and short texts",
                              LAM_LUA_MAX_NAMES);
            work->survey->mentions = NULL;
            return;
        }
    }
}

/* ---- The whole ---- */

static bool is_given_table(const lami_source *source, const lami_lexeme *name) {
    for (const lami_lexeme *at = source->lexemes + 1; at < name; at++) {
        if (at->opener == 0 && at->length == name->length && lami_lexeme_is(at + 1, "=") &&
            lami_lexeme_is(at + 2, "{") && memcmp(at->text, name->text, name->length) == 0) {
            return true;
        }
    }
    return false;
}

static void note_shape(lami_survey *survey, const lami_source *source) {
    survey->only_defines = source->count > 2;
    for (uint32_t i = 1; i + 1 < source->count; i++) {
        const lami_lexeme *at = &source->lexemes[i];
        if (at->opener != 0) {
            continue;
        }
        survey->only_defines &= lami_lexeme_is(at, "local function end ;");
        if (lami_lexeme_is(at, "return")) {
            survey->returns_table =
                lami_lexeme_is(at + 1, "{") ||
                (at[1].kind == LAMI_LEXEME_NAME &&
                 (lami_lexeme_is(at + 2, "{") || is_given_table(source, at + 1)));
        }
    }
}

static void check_choice(const lami_survey *survey, const lami_mention *mention, const char *what,
                         const char *choices) {
    lam_word typed = {""};
    const size_t length = strcspn(mention->name, ".");
    memcpy(typed.text, mention->name, length < LAM_NAME_LENGTH ? length : LAM_NAME_LENGTH);
    if (lami_is_among(typed.text, choices)) {
        return;
    }
    lam_hint hint = {typed.text};
    for (lam_word word; lam_word_next(&choices, &word);) {
        lam_hint_offer(&hint, word.text);
    }
    lami_survey_fault(survey, mention->place, LAM_NOT_FOUND, "%s '%s'%s", what, typed.text,
                      lam_hint_text(&hint));
}

static void compile_and_survey(lua_State *lua, void *data) {
    surveying *work = data;
    lami_survey *survey = work->survey;
    lua_rawgeti(lua, LUA_REGISTRYINDEX, lami_sandbox_of(lua)->builtins);
    lua_newtable(lua);
    lua_newtable(lua);
    if (!lami_source_compile(lua, work->source, work->kind, survey->origin.line, &work->mishap)) {
        return;
    }
    lami_survey_names(lua, survey, work->source);
    lami_survey_commas(survey, work->source);
    const bool *unreached = lami_survey_reach(lua, survey, work->source);
    if (unreached) {
        note_uses(lua, work, unreached);
    }
    note_shape(survey, work->source);
    for (const lami_mention *mention = survey->mentions; mention; mention = mention->next) {
        if (mention->name && !mention->unsure && strcmp(mention->word, "self") == 0) {
            check_choice(survey, mention, "self has no", LAMI_FIELDS_OF_SELF);
        } else if (mention->name && !mention->unsure && strcmp(mention->word, "steering") == 0) {
            check_choice(survey, mention, "steering has no", LAMI_WAYS_OF_STEERING);
        } else if (mention->name && !mention->unsure && strcmp(mention->word, "move") == 0) {
            check_choice(survey, mention, "there is no way to move called", LAMI_GOALS);
        }
    }
    work->chunk = luaL_ref(lua, LUA_REGISTRYINDEX);
}

int lami_survey_load(lami_survey *survey, lami_sandbox *sandbox, lami_source *source,
                     const lam_file *file, lami_chunk_kind kind) {
    surveying work = {survey, source, kind, &survey->mentions, &survey->words};
    const size_t size = file->size > 0 ? file->size : strlen(file->text);
    survey->line = 1;
    if (lami_source_read(source, &sandbox->allocator, file->text, size, &work.mishap)) {
        survey->fingerprint = lam_hash_bytes(0, source->text.bytes, source->text.size);
        lami_sandbox_protect(sandbox, NULL, compile_and_survey, &work, &work.mishap);
    }
    if (work.chunk == 0) {
        survey->mentions = NULL;
        lami_survey_fault(survey, lami_place_within(survey->origin, work.mishap.line, 1),
                          work.mishap.error.status, "%s", work.mishap.error.message);
    }
    return work.chunk;
}
