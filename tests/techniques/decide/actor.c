#include "actor.h"

#include "support/heap.h"

#include <lamina/base/archive.h>
#include <lamina/techniques/decide/machine.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_ITEMS = 80
};

static const lam_field trait_fields[] = {
    LAM_FIELD(actor_traits, speed, LAM_FLOAT),
    LAM_FIELD(actor_traits, courage, LAM_FLOAT),
};
static const lam_table trait_table = LAM_TABLE(actor_traits, trait_fields);

static const lam_field fact_fields[] = {
    LAM_FIELD(actor_facts, x, LAM_FLOAT),       LAM_FIELD(actor_facts, y, LAM_FLOAT),
    LAM_FIELD(actor_facts, z, LAM_FLOAT),       LAM_FIELD(actor_facts, out, LAM_FLOAT),
    LAM_FIELD(actor_facts, other, LAM_FLOAT),   LAM_FIELD(actor_facts, fear, LAM_FLOAT),
    LAM_FIELD(actor_facts, anger, LAM_FLOAT),   LAM_FIELD(actor_facts, speed, LAM_FLOAT),
    LAM_FIELD(actor_facts, courage, LAM_FLOAT), LAM_FIELD_STRUCT(actor_facts, base, &trait_table),
    LAM_FIELD(actor_facts, mode, LAM_NAME),     LAM_FIELD(actor_facts, foe, LAM_HANDLE),
    LAM_FIELD(actor_facts, flag, LAM_BOOL),
};
static const lam_table fact_table = LAM_TABLE(actor_facts, fact_fields);

static void append(char *text, size_t size, const char *first, const char *second) {
    const size_t used = strlen(text);
    snprintf(text + used, size - used, "%s%s%s", used ? " " : "", first, second);
}

/* ---- The tasks ---- */

typedef struct word_def {
    const char *word;
} word_def;

static const lam_setting word_settings[] = {{LAM_SETTING(word_def, word, LAM_SET_TEXT)}};
static const lam_form word_form = {LAM_FORM("word", word_def, word_settings), .main = "word"};

static void compile_word(lam_compiler *compiler, const void *settings, void *plan) {
    ((word_def *)plan)->word = lam_compiler_text(
        compiler, lam_compiler_resolve(compiler, ((const word_def *)settings)->word));
}

static void note(const lam_turn *turn, const char *sign, const void *plan) {
    actor *self = turn->user;
    append(self->trace, sizeof self->trace, sign, ((const word_def *)plan)->word);
}

static lam_result say(lam_turn *turn, const void *plan) {
    note(turn, "", plan);
    return LAM_RESULT_SUCCEEDED;
}

static void start_act(lam_turn *turn, const void *plan) {
    note(turn, "+", plan);
}

static lam_result update_act(lam_turn *turn, const void *plan) {
    actor *self = turn->user;
    const size_t letter =
        (size_t)(((const word_def *)plan)->word[0] - 'a') % LAM_COUNT(self->degrees);
    self->degrees[letter] = turn->degree;
    self->updates[letter]++;
    if (self->traces_updates) {
        note(turn, ".", plan);
    }
    return self->outcome[letter];
}

static void stop_act(lam_turn *turn, const void *plan, lam_result result) {
    ((actor *)turn->user)->halted_by = result;
    note(turn, "-", plan);
}

static const void *find_kind(void *user, const char *code, const char *name, lam_hint *hint) {
    static const lam_task_kind kinds[] = {
        {"say", &word_form, sizeof(word_def), compile_word, NULL, say},
        {"act", &word_form, sizeof(word_def), compile_word, start_act, update_act, stop_act},
    };
    (void)user;
    (void)code;
    (void)hint;
    for (size_t i = 0; i < LAM_COUNT(kinds); i++) {
        if (strcmp(kinds[i].name, name) == 0) {
            return &kinds[i];
        }
    }
    return NULL;
}

/* ---- Just enough of the flow style, so that these tests need no add-on ---- */

typedef struct reading {
    lam_arena arena;
    const char *text;
    const char *at;
} reading;

static lam_value read_value(reading *in) {
    in->at += strspn(in->at, " ");
    lam_value value = {.place = {"test", 1, (uint32_t)(in->at - in->text) + 1}};
    if (*in->at != '{' && *in->at != '[') {
        const size_t length = strcspn(in->at, ",:]}");
        char *text = lam_arena_allocate(&in->arena, length + 1, 1);
        value.kind = length > 0 ? LAM_VALUE_SCALAR : LAM_VALUE_NOTHING;
        value.text = memcpy(text, in->at, length);
        in->at += length;
        return value;
    }
    lam_value *items = lam_arena_allocate(&in->arena, MOST_ITEMS, sizeof *items);
    value.kind = *in->at++ == '{' ? LAM_VALUE_MAP : LAM_VALUE_LIST;
    value.items = items;
    while (*in->at != '}' && *in->at != ']') {
        lam_value item = read_value(in);
        if (value.kind == LAM_VALUE_MAP) {
            const lam_value key = item;
            in->at += *in->at == ':';
            item = read_value(in);
            item.key = key.text;
            item.key_place = key.place;
        }
        if (!*in->at || value.count == MOST_ITEMS) {
            test_abandon(in->text, __FILE__, __LINE__);
        }
        items[value.count++] = item;
        in->at += *in->at == ',';
    }
    in->at++;
    return value;
}

/* ---- The agent ---- */

static void keep_text(char *text, size_t size, lam_writer *writer) {
    snprintf(text, size, "%.*s", (int)writer->size, writer->size ? (char *)writer->bytes : "");
    lam_writer_release(writer);
}

lam_decider *actor_compile(actor *self, const char *definition, lam_allocator allocator) {
    reading in = {.text = definition, .at = definition};
    const lam_value value = read_value(&in);
    CHECK_TEXT(in.at, "");
    lam_draft draft = {{allocator}, .registry = {find_kind}};
    lam_decider_def def = {
        .facts = &fact_table, .tick_rate = 10, .allocator = allocator, .draft = &draft};
    const bool was_read = lam_form_read(&draft, &value, lam_task_form(), &def.task);
    lam_decider *decider = was_read ? lam_decider_create(&def, &self->error) : NULL;
    lam_writer faults = {0};
    lam_draft_write_faults(&draft, &faults);
    keep_text(self->faults, sizeof self->faults, &faults);
    lam_draft_release(&draft);
    lam_arena_release(&in.arena);
    return decider;
}

static void note_choice(lam_turn *turn, const lam_choice *choice) {
    actor *self = turn->user;
    append(self->choices, sizeof self->choices, choice->verb, "");
    append(self->choices, sizeof self->choices, choice->name, "");
}

void actor_adopt(actor *self, lam_decider *decider) {
    if (!decider) {
        CHECK_TEXT(self->faults, "");
    }
    REQUIRE(decider);
    self->decider = decider;
    self->facts.base = (actor_traits){4, 1};
    self->random = lam_random_make(1, 0);
    self->turn = (lam_turn){&self->facts,
                            calloc(1, lam_decider_state(decider)->size),
                            .random = &self->random,
                            .user = self,
                            .on_choice = note_choice,
                            .error = &self->error};
}

void actor_begin(actor *self, const char *definition) {
    *self = (actor){0};
    actor_adopt(self, actor_compile(self, definition, (lam_allocator){0}));
}

void actor_end(actor *self) {
    free(self->turn.state);
    lam_decider_destroy(self->decider);
}

void actor_reload(actor *self, const char *definition) {
    static const lam_archive_format format = {"TEST", 1, "state"};
    lam_decider *next = actor_compile(self, definition, (lam_allocator){0});
    if (!next) {
        CHECK_TEXT(self->faults, "");
    }
    REQUIRE(next);
    lam_decider_retire(self->decider, &self->turn, next);
    void *state = calloc(1, lam_decider_state(next)->size);
    lam_writer save = {0};
    lam_archive archive;
    lam_archive_begin_save(&archive, &format, &save);
    lam_archive_values(&archive, lam_decider_state(self->decider), self->turn.state, 1);
    CHECK_INT(lam_archive_end(&archive), LAM_OK);
    lam_archive_begin_load(&archive, &format, save.bytes, save.size, &save.allocator);
    lam_archive_values(&archive, lam_decider_state(next), state, 1);
    CHECK_INT(lam_archive_end(&archive), LAM_OK);
    lam_writer_release(&save);
    actor_end(self);
    self->decider = next;
    self->turn.state = state;
}

void actor_turn(actor *self, uint32_t ticks, const lam_news *news, uint32_t count) {
    self->turn.tick += ticks;
    self->turn.news = news;
    self->turn.news_count = count;
    self->result = lam_decider_update(self->decider, &self->turn);
    self->turn.news = NULL;
    self->turn.news_count = 0;
}

void actor_step(actor *self, uint32_t turns) {
    for (uint32_t i = 0; i < turns; i++) {
        actor_turn(self, 1, NULL, 0);
    }
}

void actor_hear(actor *self, const char *names) {
    lam_news news[8] = {0};
    uint32_t count = 0;
    for (lam_word word; count < LAM_COUNT(news) && lam_word_next(&names, &word); count++) {
        char *dot = strchr(word.text, '.');
        if (dot) {
            *dot = '\0';
            news[count].detail = lam_name_of(dot + 1);
        }
        news[count].name = lam_name_of(word.text);
    }
    actor_turn(self, 1, news, count);
}

void actor_finish(actor *self, char letter, lam_result result) {
    self->outcome[letter - 'a'] = result;
    actor_step(self, 1);
    self->outcome[letter - 'a'] = LAM_RESULT_RUNNING;
}

const char *actor_trace(actor *self) {
    memcpy(self->text, self->trace, sizeof self->text);
    self->trace[0] = '\0';
    return self->text;
}

const char *actor_states(actor *self) {
    const lam_machine *machine = lam_machine_find(self->decider, NULL);
    self->text[0] = '\0';
    for (uint32_t i = 0; lam_machine_current(machine, &self->turn, i); i++) {
        append(self->text, sizeof self->text, lam_machine_current(machine, &self->turn, i), "");
    }
    return self->text;
}

const char *actor_describe(actor *self) {
    lam_writer text = {0};
    lam_decider_describe(self->decider, &self->turn, &text);
    keep_text(self->text, sizeof self->text, &text);
    return self->text;
}

/* ---- Checks that every kind needs ---- */

void check_refused(const char *definition, const char *words) {
    actor self = {0};
    lam_decider *decider = actor_compile(&self, definition, (lam_allocator){0});
    CHECK(!decider);
    CHECK_CONTAINS(self.faults, words);
    lam_decider_destroy(decider);
}

void check_memory(const char *definition) {
    actor self = {0};
    test_heap heap = {0};
    actor_adopt(&self, actor_compile(&self, definition, test_heap_allocator(&heap)));
    const uint64_t needed = heap.requests;
    actor_step(&self, 50);
    CHECK_INT(heap.requests, needed);
    actor_end(&self);
    for (uint64_t i = 1; i <= 2 * needed; i++) {
        heap = (test_heap){.fail_at = (i + 1) / 2, .stays_short = i % 2 == 0};
        lam_decider *decider = actor_compile(&self, definition, test_heap_allocator(&heap));
        CHECK(!decider);
        lam_decider_destroy(decider);
        CHECK_INT(heap.bytes, 0);
    }
}

/* Loading makes every bool 0 or 1, and leaves all else as the save has it. */
static void scramble(actor *self, const lam_table *table, uint8_t *bytes) {
    for (uint32_t i = 0; i < table->field_count; i++) {
        const lam_field *field = &table->fields[i];
        const uint32_t step = field->table ? field->table->size : 1;
        for (uint32_t at = field->offset; at < field->offset + field->size; at += step) {
            if (field->table) {
                scramble(self, field->table, bytes + at);
            } else if (lam_random_chance(&self->random, 0.1f)) {
                const uint32_t bound = field->type == LAM_BOOL ? 2 : 256;
                bytes[at] = (uint8_t)lam_random_below(&self->random, bound);
            }
        }
    }
}

void actor_scramble(actor *self) {
    scramble(self, lam_decider_state(self->decider), self->turn.state);
}

void check_any_state(const char *definition, const char *news) {
    actor self;
    actor_begin(&self, definition);
    uint32_t failures = 0;
    for (uint32_t i = 0; i < 3000; i++) {
        self.facts.x = lam_random_unit(&self.random);
        actor_hear(&self, lam_random_chance(&self.random, 0.5f) ? news : "");
        failures += self.turn.failed;
        if (i % 3 == 0) {
            actor_scramble(&self);
            actor_describe(&self);
        }
    }
    CHECK_INT(failures, 0);
    actor_end(&self);
}
