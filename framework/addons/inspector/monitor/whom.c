#include "whom.h"

#include <lamina/base/number.h>
#include <lamina/core/layer.h>

#include <string.h>

static const char digits[] = "0123456789";

static int folded(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

/* What follows `start` in a text, or NULL. As lam_words_find_agent() does, it overlooks case and
 * what parts the words, so "Rock_212" begins with "rock". */
static const char *after(const char *text, const char *start) {
    for (;; text++, start++) {
        text += strspn(text, " _-#");
        start += strspn(start, " _-#");
        if (!*start || folded(*text) != folded(*start)) {
            return *start ? NULL : text;
        }
    }
}

static bool is_number(const char *text) {
    return text && *text && !text[strspn(text, digits)];
}

/* Without the world's name, if it begins with that. */
static const char *within(const lam_inspected *inspected, const char *whom) {
    const size_t length = inspected->name ? strlen(inspected->name) : 0;
    const bool named = length > 0 && strncmp(whom, inspected->name, length) == 0;
    return named && whom[length] == '/' ? whom + length + 1 : whom;
}

static bool has_number(const lami_party *party, const char *text) {
    if (!is_number(text)) {
        return false;
    }
    char number[24];
    lam_format(number, sizeof number, "%llu",
               (unsigned long long)(party->id != 0 ? party->id : party->agent.index));
    return strcmp(text, number) == 0;
}

bool lami_whom_fits(const lam_inspected *inspected, const char *whom, const lami_party *party,
                    lam_writer *room) {
    whom = within(inspected, whom);
    if (strcmp(whom, "player") == 0 && !lam_agent_is_null(inspected->player)) {
        return lam_agent_equal(party->agent, inspected->player);
    }
    const char *rest = party->archetype ? after(whom, party->archetype) : NULL;
    if ((rest && (!*rest || has_number(party, rest))) ||
        (party->id != 0 && has_number(party, whom))) {
        return true;
    }
    if (!inspected->name_agent) {
        return false;
    }
    lami_party_write(inspected, party, lami_emptied(room));
    rest = after(whom, lami_written(room));
    return rest && !*rest;
}

lam_status lami_whom_check(const lam_inspected *inspected, const char *whom, lam_error *error) {
    whom = within(inspected, whom);
    if (strcmp(whom, "player") == 0 || is_number(whom)) {
        return LAM_OK;
    }
    lam_hint hint = {whom};
    lam_hint_offer(&hint, "player");
    for (lam_listing kind = {LAM_LISTED_ARCHETYPES};
         lam_world_next_listed(inspected->world, &kind);) {
        const char *rest = after(whom, kind.name);
        if (rest && (!*rest || is_number(rest))) {
            return LAM_OK;
        }
        lam_hint_offer(&hint, kind.name);
    }
    lam_error missing;
    if (!lam_agent_is_null(lam_words_find_agent(inspected, whom, &missing))) {
        return LAM_OK;
    }
    return *lam_hint_text(&hint)
               ? lam_error_set(error, LAM_NOT_FOUND, "there is no agent or archetype '%s'%s", whom,
                               lam_hint_text(&hint))
               : lam_error_set(error, missing.status, "%s", missing.message);
}

bool lami_knows_layer(const lam_world *world, lam_hint *hint) {
    bool found = strcmp(hint->typed, "game") == 0;
    for (uint32_t i = 0; !found && lam_world_layer(world, i); i++) {
        found = strcmp(hint->typed, lam_world_layer(world, i)->name) == 0;
        lam_hint_offer(hint, lam_world_layer(world, i)->name);
    }
    return found;
}

bool lami_knows_listed(const lam_world *world, lam_listed what, lam_hint *hint) {
    for (lam_listing item = {what}; lam_world_next_listed(world, &item);) {
        if (strcmp(hint->typed, item.name) == 0) {
            return true;
        }
        lam_hint_offer(hint, item.name);
    }
    return false;
}
