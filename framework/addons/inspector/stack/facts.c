/* An agent's facts, by who writes them. The standard kinds are put into a few words each. */
#include "teller.h"

#include <lamina/core/fact.h>
#include <lamina/core/offers.h>
#include <lamina/core/racing.h>
#include <lamina/techniques/decide/barks.h>
#include <lamina/techniques/steer/forecast.h>
#include <lamina/techniques/steer/racecraft.h>

#include <string.h>

enum {
    BRIEF = 24 /* letters, after which a summary takes no more facts */
};

typedef struct held_fact {
    lam_listing listing;
    lam_fact_info info;
    const void *value;
} held_fact;

/* Steps through the facts of one writer, from a zeroed `fact`. */
static bool next_fact(const lami_teller *teller, const char *writer, held_fact *fact) {
    fact->listing.what = LAM_LISTED_FACTS;
    fact->listing.archetype = lam_agent_archetype(teller->world, teller->agent);
    while (lam_world_next_listed(teller->world, &fact->listing)) {
        const lam_fact handle = lam_fact_find(teller->world, fact->listing.name);
        fact->info = lam_fact_inspect(teller->world, teller->agent, handle);
        fact->value = fact->info.table && strcmp(fact->info.writer, writer) == 0
                          ? lam_fact_get(teller->world, teller->agent, handle, fact->info.table)
                          : NULL;
        if (fact->value) {
            return true;
        }
    }
    return false;
}

static bool is_one(const held_fact *fact, const lam_table *table) {
    return fact->info.count == 1 && lam_table_same(fact->info.table, table);
}

/* ---- The standard kinds ---- */

static void tell_percept(lami_teller *teller, const lam_percept *percept, lam_outline_row *row) {
    if (!percept->known) {
        row->mark = LAM_OUTLINE_IDLE;
        row->has_share = percept->awareness > 0;
        row->share = percept->awareness;
        lami_relate(teller, "%s", row->has_share ? "suspected" : "not known");
        return;
    }
    row->mark = percept->visible ? LAM_OUTLINE_LIVE : LAM_OUTLINE_PLAIN;
    row->subject = percept->agent;
    lami_relate_target(teller, percept->agent, percept->position);
    const uint32_t ticks = lam_world_tick(teller->world) - percept->tick;
    const float age =
        percept->tick > 0 ? (float)ticks * lam_world_tick_seconds(teller->world) : percept->age;
    if (!percept->visible) {
        lami_relate_also(teller, "%.1f s ago", (double)age);
    }
    if (percept->impact > 0 && percept->impact < LAM_NEVER) {
        lami_relate_also(teller, "hits in %.1f s", (double)percept->impact);
    }
    if (percept->distance > 0) {
        lami_relate_also(teller, "%.*f away", percept->distance < 10, (double)percept->distance);
    }
    if (percept->count > 1) {
        lami_relate_also(teller, "1 of %u", percept->count);
    }
}

static void tell_fix(lami_teller *teller, const lam_road_fix *fix, lam_outline_row *row) {
    if (!fix->known) {
        row->mark = LAM_OUTLINE_IDLE;
        lami_relate(teller, "not known");
        return;
    }
    lami_relate(teller, "%s%s%.0f along, %.1f across", fix->on_road ? "" : "off it, ",
                fix->wrong_way ? "wrong way, " : "", (double)fix->along, (double)fix->across);
    lami_relate_row(teller, row);
    *row = (lam_outline_row){"line", row->depth + 1, .cause = row->cause};
    lami_relate(teller, "%.1f across, speed %.0f, grip %.2f", (double)fix->line, (double)fix->speed,
                (double)fix->grip);
    lami_relate_row(teller, row);
    row->label = "corner";
    if (fix->to_apex >= LAM_NEVER) {
        lami_relate(teller, "none");
        return;
    }
    if (fix->to_braking > 0) {
        lami_relate(teller, "brake in %.0f", (double)fix->to_braking);
    }
    lami_relate_also(teller, "apex in %.0f at speed %.0f", (double)fix->to_apex,
                     (double)fix->apex_speed);
}

static void tell_offer(lami_teller *teller, const lam_offer *offer, lam_outline_row *row) {
    if (offer->name.id == 0) {
        row->mark = LAM_OUTLINE_IDLE;
        lami_relate(teller, "none");
        return;
    }
    row->subject = offer->object;
    lami_relate(teller, "%s at ", lami_name_text(teller, offer->name));
    lami_relate_target(teller, offer->object, offer->center);
    if (offer->granted) {
        lami_relate_also(teller, "holds slot %u", offer->slot);
    } else if (offer->place > 0) {
        lami_relate_also(teller, "%u in the queue", offer->place);
    }
}

static void tell_bark(lami_teller *teller, const lam_bark *bark, lam_outline_row *row) {
    const float age =
        (float)(lam_world_tick(teller->world) - bark->tick) * lam_world_tick_seconds(teller->world);
    if (!bark->text[0]) {
        row->mark = LAM_OUTLINE_IDLE;
        lami_relate(teller, "has said nothing");
    } else {
        row->mark = age < bark->seconds ? LAM_OUTLINE_LIVE : LAM_OUTLINE_IDLE;
        lami_relate(teller, "%s: \"%.*s\"", lami_name_text(teller, bark->situation),
                    LAM_BARK_LENGTH, bark->text);
    }
}

static void tell_neighbour(lami_teller *teller, const lam_race_neighbor *other, lam_outline_row row,
                           const char *odds, float share) {
    if (other->known) {
        lami_relate(teller, "%s%.1f s, closing at %.1f, %s %.2f", other->mate ? "a mate, " : "",
                    (double)other->seconds, (double)other->closing, odds, (double)share);
    } else {
        row.mark = LAM_OUTLINE_IDLE;
        lami_relate(teller, "nobody");
    }
    lami_relate_row(teller, &row);
}

static void tell_traffic(lami_teller *teller, const lam_traffic *traffic,
                         const lam_outline_row *row) {
    lami_relate(teller, "%u near%s%s", traffic->count, traffic->alongside ? ", one alongside" : "",
                traffic->blocked  ? ", road blocked"
                : traffic->hazard ? ", a hazard"
                                  : "");
    lami_relate_row(teller, row);
    tell_neighbour(teller, &traffic->ahead, (lam_outline_row){"ahead", 2, .cause = row->cause},
                   "chance", traffic->chance);
    tell_neighbour(teller, &traffic->behind, (lam_outline_row){"behind", 2, .cause = row->cause},
                   "threat", traffic->threat);
}

static void tell_fact(lami_teller *teller, const held_fact *fact) {
    lam_outline_row row = {fact->info.name, 1, .cause = fact->info.cause};
    if (is_one(fact, lam_percept_table())) {
        tell_percept(teller, fact->value, &row);
    } else if (is_one(fact, lam_road_fix_table())) {
        tell_fix(teller, fact->value, &row);
    } else if (is_one(fact, lam_offer_table())) {
        tell_offer(teller, fact->value, &row);
    } else if (is_one(fact, lam_bark_table())) {
        tell_bark(teller, fact->value, &row);
    } else if (is_one(fact, lam_forecast_table())) {
        const lam_forecast *forecast = fact->value;
        lami_relate(teller, "of %u bodies and %u shots", forecast->disc_count,
                    forecast->shot_count);
    } else if (is_one(fact, lam_traffic_table())) {
        tell_traffic(teller, fact->value, &row);
        return;
    } else if (lam_table_same(fact->info.table, lam_track_table())) {
        return; /* its percept says how many there are, and the drawing where */
    } else {
        lami_relate_values(teller, row, fact->info.table, fact->value, fact->info.count);
        return;
    }
    lami_relate_row(teller, &row);
}

/* ---- A layer's ---- */

static bool is_among(const char *name, const char *list) {
    for (lam_word word; lam_word_next(&list, &word);) {
        const size_t length = strlen(word.text);
        if (strncmp(name, word.text, length) == 0 && (!name[length] || name[length] == '.')) {
            return true;
        }
    }
    return false;
}

/* The layer that takes orders keeps their facts, and the group's rows tell of them. */
static bool is_of_orders(const lami_teller *teller, const held_fact *fact) {
    const lam_fact listening = lam_fact_find(teller->world, "order.listening");
    return is_among(fact->info.name, "order role") &&
           strcmp(lam_fact_inspect(teller->world, teller->agent, listening).writer,
                  fact->info.writer) == 0;
}

void lami_relate_facts(lami_teller *teller, const char *writer, const char *skipped) {
    for (held_fact fact = {0}; next_fact(teller, writer, &fact);) {
        if (!is_among(fact.info.name, skipped) && !is_of_orders(teller, &fact)) {
            tell_fact(teller, &fact);
        }
    }
}

static bool is_brief(const held_fact *fact) {
    return fact->info.count == 1 && fact->info.table->field_count == 1 &&
           fact->info.table->fields[0].type != LAM_STRUCT;
}

static void sum_up_fact(lami_teller *teller, const held_fact *fact) {
    lam_field whole = fact->info.table->fields[0];
    whole.name = fact->info.name;
    if (is_brief(fact)) {
        lami_relate_field(teller, &whole, fact->value);
    } else if (is_one(fact, lam_percept_table()) && ((const lam_percept *)fact->value)->known) {
        lami_relate_also(teller, "%s", fact->info.name);
    } else if (is_one(fact, lam_road_fix_table()) && ((const lam_road_fix *)fact->value)->on_road) {
        lami_relate_also(teller, "on %s", fact->info.name);
    }
}

void lami_sum_up_facts(lami_teller *teller, const char *writer) {
    for (held_fact fact = {0}; teller->text.size < BRIEF && next_fact(teller, writer, &fact);) {
        if (fact.info.table->field_count > 0) {
            sum_up_fact(teller, &fact);
        }
    }
}

/* Returns how many it named. */
static uint32_t name_percepts(lami_teller *teller, const char *writer, bool visible) {
    uint32_t count = 0;
    for (held_fact fact = {0}; next_fact(teller, writer, &fact);) {
        const lam_percept *percept = is_one(&fact, lam_percept_table()) ? fact.value : NULL;
        if (!percept || !percept->known || percept->visible != visible) {
            continue;
        }
        if (count++ == 0) {
            lami_relate(teller, "%s%s %s", teller->text.size > 0 ? "; " : "",
                        visible ? "senses" : "remembers", fact.info.name);
        } else {
            lami_relate_also(teller, "%s", fact.info.name);
        }
    }
    return count;
}

void lami_sum_up_percepts(lami_teller *teller, const char *writer) {
    const uint32_t sensed = name_percepts(teller, writer, true);
    if (name_percepts(teller, writer, false) + sensed == 0) {
        lami_sum_up_facts(teller, writer);
    }
    if (teller->text.size == 0) {
        lami_relate(teller, "senses nothing");
    }
}

/* ---- The game's ---- */

/* Any other fact that the game writes came with the archetype. */
static bool is_declared(const lami_teller *teller, const held_fact *fact) {
    for (lam_listing declared = {LAM_LISTED_FACTS};
         lam_world_next_listed(teller->world, &declared);) {
        if (strcmp(declared.name, fact->info.name) == 0) {
            return true;
        }
    }
    return false;
}

static void tell_games(lami_teller *teller, const char *label, const char *noun, bool declared) {
    uint32_t count = 0;
    for (held_fact fact = {0}; next_fact(teller, "game", &fact);) {
        count += is_declared(teller, &fact) == declared;
    }
    if (count == 0) {
        return;
    }
    lami_relate(teller, "%u %s%s", count, noun, count > 1 ? "s" : "");
    lami_relate(teller, "%s", declared ? " from the game" : "");
    lami_relate_row(teller, &(lam_outline_row){label});
    for (held_fact fact = {0}; next_fact(teller, "game", &fact);) {
        if (is_declared(teller, &fact) == declared) {
            tell_fact(teller, &fact);
        }
    }
}

void lami_relate_blackboard(lami_teller *teller) {
    tell_games(teller, "blackboard", "fact", true);
}

void lami_relate_traits(lami_teller *teller) {
    tell_games(teller, "traits", "trait", false);
}
