/* The changes that a person makes to a running match, other than edits to its files. */
#include "tune.h"

#include <lamina/addons/lua.h>
#include <lamina/core/agent.h>
#include <lamina/core/fact.h>

#include <string.h>

/* The numbers are stored. Each change is its kind, a world, an agent, a number and two texts. */
typedef enum change_kind {
    CHANGE_TUNING, /* a name, and a value as --set takes it */
    CHANGE_TRAIT,  /* a name, and the number */
    CHANGE_LINE,   /* of Lua */
} change_kind;

typedef struct change {
    uint32_t kind, world;
    lam_agent agent;
    float number;
    const char *text, *value;
} change;

/* ---- Tuning ---- */

/* Its place among the overrides, or their count. */
static uint32_t find_override(const shell_session *session, const shell_setting *setting) {
    uint32_t at = 0;
    while (at < session->start.override_count &&
           session->overrides[at].offset != setting->field.offset) {
        at++;
    }
    return at;
}

static bool is_overridden(const shell_session *session, const shell_setting *setting) {
    return find_override(session, setting) < session->start.override_count;
}

static void set_overridden(shell_session *session, const shell_setting *setting, bool overridden) {
    const uint32_t at = find_override(session, setting);
    uint32_t *count = &session->start.override_count;
    if (overridden && at == *count) {
        session->overrides[(*count)++] = setting->field;
    } else if (!overridden && at < *count) {
        session->overrides[at] = session->overrides[--*count];
    }
}

const void *shell_tuning_usual(const shell_session *session) {
    const shell_game *game = session->game;
    return game->tuning_form || !game->default_settings ? session->filed : game->default_settings;
}

const void *shell_tuning_source(const shell_session *session, const shell_setting *setting) {
    return session->game->tuning_form && !is_overridden(session, setting) ? session->filed
                                                                          : session->settings;
}

const char *shell_tuning_fixed(const shell_session *session, const char *name) {
    const shell_match_def *def = &session->game->match;
    if (!def->reloaded) {
        return "it is read only at the start";
    }
    return def->fixed && session->match ? def->fixed(session->match, name) : NULL;
}

void shell_tuning_carry(const shell_session *session, shell_recipe *recipe) {
    for (uint32_t i = 0; session->settings && i < session->game->tuning_count; i++) {
        const shell_setting *setting = &session->game->tuning[i];
        recipe->overridden[i] = is_overridden(session, setting);
        memcpy((uint8_t *)recipe->settings + setting->field.offset,
               (const uint8_t *)session->settings + setting->field.offset, setting->field.size);
    }
}

/* Archetypes have the tuning's numbers compiled in, so the files are read again, as they were. */
static lam_status reload(shell_session *session, lam_error *error) {
    const shell_match_def *def = &session->game->match;
    session->shelf.edition = &session->edition;
    const lam_status status =
        def->data ? lam_data_reload(def->data(session->match), error) : LAM_OK;
    session->shelf.edition = NULL;
    if (status == LAM_OK && def->reloaded) {
        session->trouble.status = LAM_OK;
        def->reloaded(session->match);
    }
    return status;
}

/* Whether the session is making old changes again ahead of a checkpoint, and another to the tuning
 * is among them. Only the last then needs its reload, which keeps a rewind quick. */
static bool is_overtaken(const shell_session *session, lam_reader bytes) {
    const uint32_t at = session->changes_made;
    if (at >= session->change_count || session->changes[at].edition.bytes != bytes.bytes) {
        return false;
    }
    for (uint32_t i = at + 1; i < session->change_count; i++) {
        const shell_reload *later = &session->changes[i];
        if (later->tick < session->tick && later->is_other && later->edition.size > 0 &&
            later->edition.bytes[0] == CHANGE_TUNING) {
            return true;
        }
    }
    return false;
}

static lam_status apply_tuning(shell_session *session, const change *made, bool reloads,
                               lam_error *error) {
    const shell_game *game = session->game;
    const shell_setting *setting =
        shell_setting_find(game->tuning, game->tuning_count, made->text, NULL);
    if (!setting) {
        return lam_error_set(error, LAM_NOT_FOUND, "there is no tuning value '%s'", made->text);
    }
    const lam_field *field = &setting->field;
    uint8_t *place = (uint8_t *)session->settings + field->offset;
    const bool was_overridden = is_overridden(session, setting);
    uint32_t before = 0;
    memcpy(&before, place, field->size);
    if (shell_setting_parse(setting, made->text, made->value, session->settings, error) != LAM_OK) {
        return LAM_INVALID;
    }
    /* One that is back at the file's value follows the file's edits again. */
    const uint8_t *usual = (const uint8_t *)shell_tuning_usual(session) + field->offset;
    set_overridden(session, setting, memcmp(place, usual, field->size) != 0);
    const lam_status status = reloads ? reload(session, error) : LAM_OK;
    if (status != LAM_OK) {
        memcpy(place, &before, field->size);
        set_overridden(session, setting, was_overridden);
    }
    return status;
}

/* ---- Traits and lines. Ahead of a checkpoint their agent may be absent, which is no failure ----
 */

static lam_inspected world_at(const shell_session *session, uint32_t index) {
    const shell_match_def *def = &session->game->match;
    lam_inspected worlds[SHELL_MAX_WORLDS] = {{def->world(session->match)}};
    const uint32_t count = def->inspected ? def->inspected(session->match, worlds) : 1;
    return index < count ? worlds[index] : (lam_inspected){0};
}

static lam_status apply_trait(lam_world *world, const change *made) {
    const lam_fact fact = lam_fact_find(world, made->text);
    const lam_fact_info info = lam_fact_inspect(world, made->agent, fact);
    return info.table == lam_type_table(LAM_FLOAT) && strcmp(info.writer, "game") == 0
               ? lam_fact_set_float(world, made->agent, fact, made->number)
               : LAM_OK;
}

static lam_lua_console_def console_for(const lam_inspected *inspected) {
    return (lam_lua_console_def){
        .player = inspected->player, .name_agent = inspected->name_agent, .user = inspected->user};
}

static lam_status apply_line(const lam_inspected *inspected, const change *made) {
    lam_lua_console_def def = console_for(inspected);
    lam_writer answer = {0};
    const lam_status status =
        lam_lua_console(&def, inspected->world, made->agent, made->text, &answer);
    lam_writer_release(&answer);
    return status == LAM_NO_MEMORY ? status : LAM_OK;
}

/* ---- Bytes ---- */

static const char *read_text(lam_reader *bytes) {
    const uint32_t size = lam_read_uint32(bytes);
    const char *text = (const char *)lam_read_bytes(bytes, size);
    bytes->failed |= !text || size == 0 || text[size - 1] != '\0';
    return bytes->failed ? "" : text;
}

static void write_text(lam_writer *bytes, const char *text) {
    const size_t size = strlen(text) + 1;
    lam_write_uint32(bytes, (uint32_t)size);
    lam_write_bytes(bytes, text, size);
}

lam_status shell_change_apply(shell_session *session, lam_reader bytes, lam_error *error) {
    change made;
    made.kind = lam_read_uint8(&bytes);
    made.world = lam_read_uint8(&bytes);
    made.agent.index = lam_read_uint32(&bytes);
    made.agent.generation = lam_read_uint32(&bytes);
    made.number = lam_read_float(&bytes);
    made.text = read_text(&bytes);
    made.value = read_text(&bytes);
    const lam_inspected inspected = world_at(session, made.world);
    if (bytes.failed || made.kind > CHANGE_LINE || !inspected.world) {
        return lam_error_set(error, LAM_UNSUPPORTED, "it is of a kind that this version lacks");
    }
    if (made.kind == CHANGE_TUNING) {
        return apply_tuning(session, &made, !is_overtaken(session, bytes), error);
    }
    const lam_status status = made.kind == CHANGE_TRAIT ? apply_trait(inspected.world, &made)
                                                        : apply_line(&inspected, &made);
    return status == LAM_OK ? LAM_OK : lam_error_set(error, status, "%s", lam_status_text(status));
}

/* ---- In a run ---- */

lam_status shell_run_may_change(const shell_run *run, lam_error *error) {
    return run->options.replay
               ? lam_error_set(error, LAM_UNSUPPORTED,
                               "a replay can only be watched. To change the game, pause and press "
                               "Resume from here, or use --load")
               : LAM_OK;
}

static lam_status make(shell_run *run, const change *made, lam_error *error) {
    if (shell_run_may_change(run, error) != LAM_OK) {
        return LAM_UNSUPPORTED;
    }
    lam_writer bytes = {0};
    lam_write_uint8(&bytes, (uint8_t)made->kind);
    lam_write_uint8(&bytes, (uint8_t)made->world);
    lam_write_uint32(&bytes, made->agent.index);
    lam_write_uint32(&bytes, made->agent.generation);
    lam_write_float(&bytes, made->number);
    write_text(&bytes, made->text);
    write_text(&bytes, made->value ? made->value : "");
    const lam_error before = run->error;
    const lam_status status =
        bytes.failed ? lam_error_set(&run->error, LAM_NO_MEMORY, "out of memory for a change")
                     : shell_run_change(run, bytes.bytes, bytes.size);
    lam_writer_release(&bytes);
    if (status != LAM_OK) {
        lam_error_set(error, status, "%s", run->error.message);
    }
    run->error = before;
    return status;
}

lam_status shell_run_tune(shell_run *run, const char *name, const char *value, lam_error *error) {
    const char *fixed = shell_tuning_fixed(&run->session, name);
    if (fixed) {
        return lam_error_set(error, LAM_UNSUPPORTED, "%s is fixed: %s", name, fixed);
    }
    const bool was_broken = shell_session_is_broken(&run->session);
    const lam_status status =
        make(run, &(change){CHANGE_TUNING, .text = name, .value = value}, error);
    /* A value that an archetype refuses leaves the files marked as broken, until the next reload.
     */
    const shell_setting *setting =
        shell_setting_find(run->game.tuning, run->game.tuning_count, name, NULL);
    if (setting && !was_broken && shell_session_is_broken(&run->session)) {
        const lam_word old =
            shell_setting_value(setting, shell_tuning_source(&run->session, setting));
        make(run, &(change){CHANGE_TUNING, .text = name, .value = old.text}, NULL);
    }
    return status;
}

lam_status shell_run_set_trait(shell_run *run, uint32_t world, lam_agent agent, const char *name,
                               float value, lam_error *error) {
    return make(run, &(change){CHANGE_TRAIT, world, agent, value, name}, error);
}

/* It is rehearsed first, to learn whether it is a change, and then made as a replay will make it.
 */
lam_status shell_run_console(shell_run *run, uint32_t world, lam_agent agent, const char *line,
                             lam_writer *answer) {
    const lam_inspected inspected = world_at(&run->session, world);
    lam_lua_console_def def = console_for(&inspected);
    def.rehearses = true;
    const size_t begun = answer->size;
    lam_status status = lam_lua_console(&def, inspected.world, agent, line, answer);
    if (status == LAM_OK && def.changes > 0) {
        lam_error error;
        status = make(run, &(change){CHANGE_LINE, world, agent, .text = line}, &error);
        if (status != LAM_OK) {
            answer->size = begun;
            lam_write_text(answer, "Not done: %s", error.message);
        }
    }
    return status;
}
