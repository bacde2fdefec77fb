/* Names that are only numbers once compiled, such as the 'calm' of `mode == 'calm'`. A misspelt one
 * would merely never match, so each mention is checked against the definitions of its set.
 */
#include "builder.h"

#include <lamina/core/offers.h>
#include <lamina/core/standard.h>
#include <lamina/techniques/decide/compiler.h>

enum {
    MOST_SLIPS = 2,      /* between a name and what it was meant to be, in a shared set */
    MOST_SEARCHES = 256, /* for a nearest name in one archetype, since each is slow */
};

struct lami_term {
    struct lami_term *next;
    const char *set;
    const char *text;
    uint64_t key; /* the numbers of both */
    bool defines;
    bool is_reported;
};

/* A term of the archetype that is compiling, and where it was written. */
typedef struct sited_term {
    lami_term *term;
    lami_site site;
} sited_term;

/* The game and later archetypes may add to these sets, so only a near miss is suspect. */
static const char *lack_in_shared_set(const char *set) {
    static const char *const shared[][2] = {
        {LAM_TERMS_ORDERS, "no group gives the order"},
        {LAM_TERMS_OBEYED, "no member obeys the order"},
        {LAM_TERMS_ROLES, "no group has the role"},
        {LAM_TERMS_REPORTS, "nothing makes the report"},
        {LAM_TERMS_AWAITED, "nothing waits for the report"},
        {LAM_TERMS_TOKENS, "no group lists the token"},
        {LAM_TERMS_SHARED, "nobody shares the percept"},
        {LAM_TERMS_NEEDS, "no object meets the need"},
        {LAM_TERMS_WANTED, "no agent has the need"},
    };
    for (uint32_t i = 0; i < LAM_COUNT(shared); i++) {
        if (strcmp(shared[i][0], set) == 0) {
            return shared[i][1];
        }
    }
    return NULL;
}

static void add_term(lam_builder *builder, const char *set, const char *name, const void *about,
                     bool defines) {
    if (!set || !name || !*name || !lam_builder_is_ok(builder)) {
        return;
    }
    lami_term *term = lam_builder_allocate(builder, 1, sizeof *term);
    sited_term *sited = term ? lami_list_add(builder, &builder->terms, sizeof *sited) : NULL;
    if (!sited) {
        return;
    }
    *term = (lami_term){builder->archetype->terms, lam_builder_text(builder, set),
                        lam_builder_text(builder, name),
                        (uint64_t)lam_name_of(set).id << 32 | lam_name_of(name).id, defines};
    builder->archetype->terms = term;
    *sited = (sited_term){term, lami_builder_site(builder, about)};
    sited->site.part = "";
}

void lam_builder_define(lam_builder *builder, const char *set, const char *name) {
    add_term(builder, set, name, name, true);
}

void lam_builder_mention(lam_builder *builder, const char *set, const char *name,
                         const void *about) {
    add_term(builder, set, name, about, false);
    /* To look for an order or a report by name is to be ready for it. */
    if (set && strcmp(set, LAM_TERMS_ORDERS) == 0) {
        add_term(builder, LAM_TERMS_OBEYED, name, about, true);
    } else if (set && strcmp(set, LAM_TERMS_REPORTS) == 0) {
        add_term(builder, LAM_TERMS_AWAITED, name, about, true);
    }
}

void lam_builder_compare(lam_builder *builder, const char *path, const char *name,
                         const void *about) {
    const char *set = lam_builder_find_offer(builder, LAM_TERMS_OFFER, path);
    lam_builder_mention(builder, set ? set : path, name, about);
}

/* ---- Judging ---- */

/* Archetypes by index, in the order of their creation. A reload goes in that order too, so those
 * after the one that is compiling are left out: they may be about to change with it. */
typedef struct span {
    const lam_builder *builder;
    uint32_t first;
    uint32_t end;
} span;

static const lami_term *terms_at(span within, uint32_t index) {
    const lami_archetype *own = within.builder->archetype;
    return index + 1 == own->handle.id ? own->terms
                                       : within.builder->world->archetypes[index]->terms;
}

static bool has_term(span within, const char *set, const char *text, bool defines) {
    const uint64_t key = (uint64_t)lam_name_of(set).id << 32 | lam_name_of(text).id;
    for (uint32_t i = within.first; i < within.end; i++) {
        for (const lami_term *term = terms_at(within, i); term; term = term->next) {
            if (term->key == key && term->defines == defines) {
                return true;
            }
        }
    }
    return false;
}

/* Returns the nearest definition, or with none near any of the set's; NULL if it has none. */
static const lami_term *find_nearest(span within, const char *set, lam_hint *hint) {
    const lami_term *nearest = NULL;
    for (uint32_t i = within.first; i < within.end; i++) {
        for (const lami_term *term = terms_at(within, i); term; term = term->next) {
            if (term->defines && strcmp(term->set, set) == 0) {
                const uint32_t distance = hint->distance;
                lam_hint_offer(hint, term->text);
                nearest = !nearest || hint->distance != distance ? term : nearest;
            }
        }
    }
    return nearest;
}

static bool is_slip(const lam_hint *hint) {
    return *lam_hint_text(hint) && hint->distance <= MOST_SLIPS && !lam_hint_is_loose(hint);
}

typedef struct trial {
    lam_builder *builder;
    span own, earlier, all;
    uint32_t searches;
} trial;

/* Returns whether it warned. */
static bool judge_own(trial *work, const sited_term *sited) {
    const lami_term *term = sited->term;
    const char *lack = lack_in_shared_set(term->set);
    const char *groups = lami_name_in_group(term->set);
    const char *set = groups ? groups : term->set;
    const span within = lack ? work->all : groups ? work->earlier : work->own;
    if (term->defines || has_term(within, set, term->text, true) ||
        work->searches++ >= MOST_SEARCHES) {
        return false;
    }
    lam_hint hint = {term->text};
    if (!find_nearest(within, set, &hint) || ((lack || groups) && !is_slip(&hint))) {
        return false;
    }
    lam_error fault;
    if (lack || strcmp(set, LAM_TERMS_ENTRIES) == 0) {
        lam_error_set(&fault, LAM_SUSPECT, "%s '%s'%s",
                      lack ? lack : "the behavior layer has no entry", term->text,
                      lam_hint_text(&hint));
    } else {
        lam_error_set(&fault, LAM_SUSPECT, "'%s' is never '%s'%s", term->set, term->text,
                      lam_hint_text(&hint));
    }
    lami_builder_record(work->builder, &sited->site, &fault);
    return true;
}

/* A group is created ahead of its members, so its slips show only as they are. A name that is in
 * use as it is spelt is no evidence: the other may be for an archetype that is yet to come. */
static void judge_earlier(trial *work, const lami_archetype *other, const lami_term *term) {
    const char *lack = term->defines || term->is_reported ? NULL : lack_in_shared_set(term->set);
    if (!lack || has_term(work->all, term->set, term->text, true) ||
        work->searches++ >= MOST_SEARCHES) {
        return;
    }
    lam_hint hint = {term->text};
    const lami_term *nearest = find_nearest(work->own, term->set, &hint);
    if (!is_slip(&hint) || has_term(work->all, term->set, nearest->text, false)) {
        return;
    }
    const sited_term *sited = work->builder->terms.items;
    while (sited->term != nearest) {
        sited++;
    }
    lam_error fault;
    lam_error_set(&fault, LAM_SUSPECT, "%s '%s', which archetype '%s' names; is that '%s'?", lack,
                  term->text, other->name, nearest->text);
    lami_builder_record(work->builder, &sited->site, &fault);
}

void lami_warn_of_terms(lam_builder *builder) {
    const uint32_t index = builder->archetype->handle.id - 1;
    trial work = {
        builder, {builder, index, index + 1}, {builder, 0, index}, {builder, 0, index + 1}};
    const sited_term *terms = builder->terms.items;
    bool has_warned = false;
    for (uint32_t i = 0; i < builder->terms.count; i++) {
        terms[i].term->is_reported = judge_own(&work, &terms[i]);
        has_warned |= terms[i].term->is_reported;
    }
    /* Seen from the other side, the same slip would be a second warning. */
    for (uint32_t i = 0; !has_warned && builder->terms.count > 0 && i < index; i++) {
        const lami_archetype *other = builder->world->archetypes[i];
        for (const lami_term *term = other->terms; term; term = term->next) {
            judge_earlier(&work, other, term);
        }
    }
}
