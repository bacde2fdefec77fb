/* The words that a world knows: tags, names, and the names of facts. */
#include "world.h"

#include <lamina/core/fact.h>

lam_tags lami_tag_intern(lam_world *world, const char *name, lam_error *error) {
    uint32_t bit = world->tag_count;
    if (!lam_names_find(&world->tag_names, name, &bit)) {
        if (world->tag_count == LAM_MAX_TAGS) {
            lam_error_set(error, LAM_LIMIT, "tag '%s' is one too many: a world has %d at most",
                          name, LAM_MAX_TAGS);
            return 0;
        }
        world->tags[bit] = lam_names_add(&world->tag_names, name, bit, error);
        if (!world->tags[bit]) {
            return 0;
        }
        world->tag_count++;
    }
    return (lam_tags)1 << bit;
}

lam_tags lam_world_tags(lam_world *world, const char *names) {
    if (lami_guard(world, __func__) != LAM_OK) {
        return 0;
    }
    lam_tags tags = 0;
    for (lam_word word; lam_word_next(&names, &word);) {
        lam_error error = {0};
        const lam_tags tag = lami_tag_intern(world, word.text, &error);
        if (!tag) {
            lam_world_report(world, error.status, "%s", error.message);
            return 0;
        }
        tags |= tag;
    }
    return tags;
}

lam_name lam_world_name(lam_world *world, const char *text) {
    if (lami_guard(world, __func__) != LAM_OK || !text || !*text) {
        return (lam_name){0};
    }
    lam_error error;
    if (!lam_names_add(&world->names, text, 0, &error)) {
        lam_world_report(world, error.status, "%s", error.message);
        return (lam_name){0};
    }
    return lam_name_of(text);
}

const char *lam_world_name_text(const lam_world *world, lam_name name) {
    const char *text = world ? lam_names_text(&world->names, name) : NULL;
    return text ? text : "";
}

/* Whether an expression could spell it. */
static bool is_fact_name(const char *name) {
    bool word_begins = true;
    for (const char *at = name; *at;) {
        const uint32_t letter = lam_name_letter(at);
        const bool follower = (*at >= '0' && *at <= '9') || *at == '.';
        if (letter == 0 && (word_begins || !follower)) {
            return false;
        }
        word_begins = *at == '.';
        at += letter > 0 ? letter : 1;
    }
    return !word_begins;
}

lam_fact lami_fact_intern(lam_world *world, const char *name) {
    const lam_fact known = lam_fact_find(world, name);
    if (known.id != 0) {
        return known;
    }
    if (!name || !is_fact_name(name)) {
        lam_world_report(world, LAM_INVALID,
                         "'%s' cannot name a fact: use letters, digits and underscores, and begin "
                         "with a letter",
                         name ? name : "");
        return known;
    }
    if (!lami_reserve(lami_allocator(world), &world->facts, &world->fact_capacity,
                      world->fact_count + 1, sizeof *world->facts)) {
        lami_out_of_memory(world, "naming a fact");
        return known;
    }
    lam_error error;
    const char *copy = lam_names_add(&world->fact_names, name, world->fact_count + 1, &error);
    if (!copy) {
        lam_world_report(world, error.status, "fact: %s", error.message);
        return known;
    }
    world->facts[world->fact_count++] = (lami_fact_name){.name = copy};
    return (lam_fact){world->fact_count};
}

lam_fact lam_fact_find(const lam_world *world, const char *name) {
    lam_fact fact = {0};
    if (world && name) {
        lam_names_find(&world->fact_names, name, &fact.id);
    }
    return fact;
}

lami_vocabulary_mark lami_vocabulary_note(const lam_world *world) {
    return (lami_vocabulary_mark){world->tag_count, lam_names_count(&world->names),
                                  world->fact_count, world->holding_count};
}

void lami_vocabulary_return(lam_world *world, const lami_vocabulary_mark *mark) {
    /* A resource that a layer added meanwhile stays, and may hold any of the new words. */
    if (world->holding_count != mark->holdings) {
        return;
    }
    world->tag_count = mark->tags;
    lam_names_truncate(&world->tag_names, mark->tags);
    lam_names_truncate(&world->names, mark->names);
    while (world->fact_count > mark->facts && !world->facts[world->fact_count - 1].table) {
        world->fact_count--;
    }
    lam_names_truncate(&world->fact_names, world->fact_count);
}
