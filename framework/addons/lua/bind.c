/* Binding the facts, signals and topics that a script mentions. */
#include "host.h"

#include <lamina/base/number.h>
#include <lamina/core/inventory.h>
#include <lamina/layers/behavior/steering.h>

#include <string.h>

static bool is_of(const lami_mention *mention, const char *word) {
    return strcmp(mention->word, word) == 0;
}

/* Up to the next dot after `from` bytes. One that is too long to be a name stays so. */
static lam_word prefix_of(const char *path, size_t from) {
    lam_word prefix;
    lam_format(prefix.text, sizeof prefix.text, "%.*s", (int)(from + strcspn(path + from, ".")),
               path);
    return prefix;
}

/* A copy that the draft knows the place of. */
static const char *marked(const lami_script *script, const char *text, lam_place place) {
    const char *copy = lam_draft_copy(script->survey.draft, text, strlen(text));
    lam_draft_mark_text(script->survey.draft, copy, place);
    return copy ? copy : "";
}

/* ---- Facts ---- */

lami_fact_node *lami_fact_node_find(const lami_script *script, const char *path) {
    lami_fact_node *node = script->facts;
    while (node && strcmp(node->path, path) != 0) {
        node = node->next;
    }
    return node;
}

static lami_fact_node *add_node(lami_script *script, lam_builder *builder, const char *path) {
    lami_fact_node *node = lami_fact_node_find(script, path);
    if (!node && (node = lam_builder_allocate(builder, 1, sizeof *node)) != NULL) {
        *node = (lami_fact_node){lam_builder_text(builder, path),
                                 .number = script->facts ? script->facts->number + 1 : 1,
                                 .next = script->facts};
        script->facts = node;
    }
    return node;
}

/* Binds the fact, and those whose names begin its own. NULL if there is no such fact. */
static lami_fact_node *bind_fact(lami_script *script, lam_builder *builder, const char *path) {
    const lam_table *table = lam_builder_fact_table(builder, path);
    lami_fact_node *node = table ? add_node(script, builder, path) : NULL;
    if (!node || node->table) {
        return node;
    }
    bool own = false;
    lam_builder_find_path(builder, path, &(lam_field){0}, &own, NULL);
    node->table = table;
    node->slot = lam_builder_bind(builder, path, table);
    node->writable =
        own && script->role != LAMI_VALUE && lami_is_plain(table) && node->slot.count == 1;
    for (const char *dot = strchr(path, '.'); dot; dot = strchr(dot + 1, '.')) {
        const lam_word above = prefix_of(path, (size_t)(dot - path));
        bind_fact(script, builder, above.text);
        lami_fact_node *parent = add_node(script, builder, above.text);
        if (parent) {
            parent->has_children = true;
        }
        if (parent && strcmp(dot, ".all") == 0 &&
            lam_table_same(parent->table, lam_percept_table())) {
            node->percept = parent->slot;
        }
    }
    return node;
}

/* After `local rocks = facts.rocks`, any field that the script names may be a fact within it. */
static void bind_within(lami_script *script, lam_builder *builder, const char *path) {
    const lam_table *table = lam_builder_fact_table(builder, path);
    if (table && lami_is_plain(table)) {
        return;
    }
    for (const lami_word *word = script->survey.words; word; word = word->next) {
        lam_word longer;
        lam_format(longer.text, sizeof longer.text, "%s.%s", path, word->text);
        if (bind_fact(script, builder, longer.text)) {
            bind_within(script, builder, longer.text);
        }
    }
}

static void check_parts(const lami_script *script, const lami_mention *mention,
                        const lami_fact_node *node) {
    const lami_survey *survey = &script->survey;
    const char *rest = mention->name + strlen(node->path);
    lam_field field = {.type =
                           lami_is_plain(node->table) ? node->table->fields[0].type : LAM_STRUCT,
                       .table = node->table};
    bool is_list = node->slot.count != 1 || node->percept.id != 0;
    for (; *rest && !is_list && field.type == LAM_STRUCT; rest += 1 + strcspn(rest + 1, ".")) {
        const lam_word part = prefix_of(rest + 1, 0);
        const lam_table *table = field.table;
        lam_hint hint = {part.text};
        uint32_t i = 0;
        for (; i < table->field_count && strcmp(table->fields[i].name, part.text) != 0; i++) {
            lam_hint_offer(&hint, table->fields[i].name);
        }
        if (i == table->field_count) {
            lami_survey_fault(survey, lam_draft_place(survey->draft, rest + 1), LAM_NOT_FOUND,
                              "'%.*s' has no '%s'%s", (int)(rest - mention->name), mention->name,
                              part.text,
                              strcmp(part.text, "all") == 0 ? "; give the percept `list: true`"
                                                            : lam_hint_text(&hint));
            return;
        }
        field = table->fields[i];
        is_list = lam_field_count(&field) != 1;
    }
    const bool is_number = !is_list && field.type != LAM_BOOL && (field.type <= LAM_DOUBLE);
    if (*rest && (is_list || field.type != LAM_VEC2 || !lami_is_among(rest, ".x .y"))) {
        lami_survey_fault(survey, lam_draft_place(survey->draft, rest + 1), LAM_NOT_FOUND,
                          "'%.*s' is a %s, and has no '%s'", (int)(rest - mention->name),
                          mention->name, is_list ? "list" : lam_type_text(field.type), rest + 1);
    } else if (mention->tested && is_number) {
        lami_survey_fault(survey, mention->place, LAM_SUSPECT,
                          "'%s' is a number, and in Lua even 0 is true; compare it, as in `> 0`",
                          mention->name);
    } else if (mention->listed && !is_list && field.type == LAM_STRUCT &&
               lam_table_same(field.table, lam_percept_table())) {
        lami_survey_fault(survey, mention->place, LAM_SUSPECT,
                          "'%s' is a percept, and as a list it is always empty; its things are in "
                          "'%s.all'",
                          mention->name, mention->name);
    }
}

static void refuse_write(const lami_script *script, const lami_mention *mention) {
    lami_survey_fault(&script->survey, mention->place, LAM_INVALID,
                      "'%s' is not this script's to write; %s", mention->name,
                      script->role == LAMI_VALUE ? "a computed value only reads and returns"
                      : script->role == LAMI_TASK
                          ? "it writes whole facts that are listed under its layer's `facts`"
                          : "it writes whole facts that are listed under an entry's `facts`");
}

/* A layer that binds later may yet add it as a trait. Otherwise the builder reports it. */
static void await_fact(lami_script *script, lam_builder *builder, const lami_mention *mention) {
    lam_word name = prefix_of(mention->name, 0);
    if (lami_is_among(name.text, "group base") && mention->name[strlen(name.text)]) {
        name = prefix_of(mention->name, strlen(name.text) + 1);
    }
    const lam_table *number = lam_type_table(LAM_FLOAT);
    lami_script_point_at(script, builder, mention);
    const lam_slot slot =
        lam_builder_bind(builder, marked(script, name.text, mention->place), number);
    lami_fact_node *node = slot.id != 0 ? add_node(script, builder, name.text) : NULL;
    if (node) {
        node->table = number;
        node->slot = slot;
    }
}

static void bind_mention(lami_script *script, lam_builder *builder, const lami_mention *mention) {
    const char *path = mention->name;
    const lami_fact_node *longest = NULL;
    for (size_t used = 0; used <= LAM_NAME_LENGTH; used++) {
        used += strcspn(path + used, ".");
        const lami_fact_node *node = bind_fact(script, builder, prefix_of(path, used).text);
        longest = node ? node : longest;
        if (!path[used]) {
            bind_within(script, builder, path);
            break;
        }
    }
    const lami_fact_node *whole = lami_fact_node_find(script, path);
    if (mention->unsure) {
        return;
    }
    if (mention->assigned && (!whole || !whole->writable)) {
        refuse_write(script, mention);
    } else if (longest && (!whole || whole->table)) {
        check_parts(script, mention, longest);
    } else if (!whole) {
        await_fact(script, builder, mention);
    }
}

void lami_bind_facts(lami_script *script, lam_builder *builder) {
    script->handling = lam_builder_handling(builder);
    bool is_passed_on = false;
    for (const lami_mention *mention = script->survey.mentions; mention; mention = mention->next) {
        if (is_of(mention, "facts") && mention->name) {
            bind_mention(script, builder, mention);
        }
        is_passed_on |= is_of(mention, "facts") && !mention->name;
    }
    /* As in `facts[name]` or `local f = facts`: any word may then be a fact's name. */
    for (const lami_word *word = script->survey.words; word && is_passed_on; word = word->next) {
        if (bind_fact(script, builder, word->text) || lami_is_among(word->text, "group base")) {
            bind_within(script, builder, word->text);
        }
    }
}

/* ---- Signals and topics ---- */

const lami_port *lami_port_find(const lami_port *ports, const char *name) {
    while (ports && strcmp(ports->name, name) != 0) {
        ports = ports->next;
    }
    return ports;
}

static lami_port *add_port(lami_port **ports, lam_builder *builder, const char *name, uint32_t id,
                           const lam_table *table) {
    while (*ports && (*ports)->id != id) {
        ports = &(*ports)->next;
    }
    if (!*ports && (*ports = lam_builder_allocate(builder, 1, sizeof **ports)) != NULL) {
        **ports = (lami_port){lam_builder_text(builder, name), table, id};
    }
    return *ports;
}

static lami_port *bind_signal(lami_script *script, lam_builder *builder,
                              const lami_mention *mention) {
    const lam_world *world = lam_builder_world(builder);
    const lam_word name = prefix_of(is_of(mention, "signals") ? mention->name : mention->word, 0);
    if (lam_signal_find(world, name.text).id == 0 && !mention->unsure) {
        lami_script_point_at(script, builder, mention);
        lam_builder_signal(builder, marked(script, name.text, mention->place));
    }
    for (lam_listing signal = {LAM_LISTED_SIGNALS}; lam_world_next_listed(world, &signal);) {
        if (strcmp(signal.name, name.text) == 0) {
            return add_port(&script->signals, builder, signal.name,
                            lam_signal_find(world, signal.name).id, signal.table);
        }
    }
    return NULL;
}

static uint32_t channel_of(const char *word) {
    return strcmp(word, "move") == 0      ? LAM_CHANNEL_MOVE
           : strcmp(word, "aim") == 0     ? LAM_CHANNEL_AIM
           : strcmp(word, "animate") == 0 ? LAM_CHANNEL_ANIMATE
                                          : 0;
}

uint32_t lami_bind_signals(lami_script *script, lam_builder *builder, lami_source_maker *source,
                           const void *user) {
    uint32_t channels = lami_survey_find(&script->survey, "act") ? LAM_CHANNEL_ACT : 0;
    for (const lami_mention *mention = script->survey.mentions; mention; mention = mention->next) {
        const bool is_raw = is_of(mention, "signals") && mention->name;
        lami_port *port =
            is_raw || channel_of(mention->word) ? bind_signal(script, builder, mention) : NULL;
        if (port && is_raw && !mention->assigned) {
            lam_builder_reads(builder, (lam_signal){port->id});
        }
        if (port && (!is_raw || mention->assigned) && port->source.id == 0) {
            port->source = source(builder, user, (lam_signal){port->id});
            port->channel = channel_of(port->name);
            port->wish = script->wish_bytes + 1;
            script->wish_bytes += 1 + port->table->size;
            channels |= port->channel;
            lami_script_mix(script, port->name);
        }
    }
    return channels;
}

static void bind_topic(lami_script *script, lam_builder *builder, bool posts, const char *name) {
    const lam_world *world = lam_builder_world(builder);
    const lam_topic topic = lam_topic_find(world, name);
    if (topic.id != 0) {
        add_port(posts ? &script->posts : &script->hearing, builder, name, topic.id,
                 lam_topic_table(world, topic));
    }
    if (topic.id != 0 && posts) {
        lam_builder_posts(builder, topic);
    }
}

void lami_bind_topics(lami_script *script, lam_builder *builder) {
    const lami_survey *survey = &script->survey;
    for (const lami_mention *mention = survey->mentions; mention; mention = mention->next) {
        const bool posts = is_of(mention, "post");
        if (!posts && !is_of(mention, "receive")) {
            continue;
        }
        for (const lami_word *word = survey->words; word && !mention->name; word = word->next) {
            bind_topic(script, builder, posts, word->quoted ? word->text : "");
        }
        if (mention->name && !mention->unsure) {
            lami_script_point_at(script, builder, mention);
            lam_builder_topic(builder, mention->name);
        }
        bind_topic(script, builder, posts, mention->name ? mention->name : "");
    }
}
