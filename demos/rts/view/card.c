#include "card.h"

#include "stage.h"

#include <lamina/base/number.h>

#include <string.h>

enum {
    KEY_A = CARD_COLUMNS,
    KEY_S,
    KEY_D,
    KEY_F,
    KEY_G,
};

/* The top row fills first, and then the bottom one. */
static void offer(view_card *card, uint32_t *count, card_button button) {
    if (*count < 2 * CARD_COLUMNS) {
        card->buttons[*count < CARD_COLUMNS ? *count : *count + CARD_COLUMNS] = button;
        ++*count;
    }
}

static void offer_wares(view_card *card, const game_sight *seen, model_kinds makers,
                        model_class made) {
    const model_rules *rules = seen->rules;
    uint32_t count = 0;
    for (uint32_t i = 0; i < rules->kind_count; i++) {
        if (rules->kinds[i].class_of == made && rules->kinds[i].recipe.makers & makers) {
            offer(card, &count,
                  (card_button){CARD_MAKE, made == MODEL_UNIT ? GAME_TRAIN : GAME_BUILD, i});
        }
    }
    for (uint32_t i = 0; made == MODEL_UNIT && i < rules->tech_count; i++) {
        /* One that is taken leaves a gap, so that the others keep their keys. */
        const bool is_taken = (seen->stock.techs | seen->stock.researching) >> i & 1;
        if (rules->techs[i].recipe.makers & makers) {
            offer(card, &count,
                  (card_button){is_taken ? CARD_NOTHING : CARD_MAKE, GAME_RESEARCH, i});
        }
    }
}

static void offer_to_buildings(view_card *card, const selection_summary *selected,
                               const game_sight *seen) {
    offer_wares(card, seen, selected->finished, MODEL_UNIT);
    for (uint32_t i = 0; i < seen->rules->kind_count; i++) {
        if (seen->rules->kinds[i].recipe.makers & selected->kinds) {
            card->buttons[KEY_A].action = CARD_RALLY;
        }
    }
    for (uint32_t slot = 0; slot < seen->slot_count; slot++) {
        const game_inner *inner = &seen->inner[slot];
        if (game_is_selected(&selected->all, slot) &&
            (inner->work_count > 0 || seen->own[slot].built < 1)) {
            card->buttons[KEY_S].action = CARD_CANCEL;
        }
        if (seen->own[slot].id != 0 && inner->shelter != 0 &&
            game_is_selected(&selected->all, game_slot_of(inner->shelter))) {
            card->buttons[KEY_F].action = CARD_SEND_OUT;
        }
    }
    card->buttons[KEY_G].action = selected->finished ? CARD_DEMOLISH : CARD_NOTHING;
}

view_card card_for(const selection_summary *selected, const game_sight *seen) {
    view_card card = {0};
    if (selected->unit_count > 0) {
        offer_wares(&card, seen, selected->kinds, MODEL_BUILDING);
        card.buttons[KEY_A].action = CARD_ATTACK;
        card.buttons[KEY_S].action = CARD_STOP;
        card.buttons[KEY_D].action = CARD_HOLD;
        card.buttons[KEY_F].action =
            selected->unit_count > selected->worker_count ? CARD_FORMATION : CARD_NOTHING;
        card.buttons[KEY_G].action = selected->worker_count > 0 ? CARD_SHELTER : CARD_NOTHING;
    } else if (selected->count > 0) {
        offer_to_buildings(&card, selected, seen);
    }
    return card;
}

const model_recipe *card_recipe(const model_rules *rules, uint32_t verb, uint32_t kind) {
    if (verb == GAME_RESEARCH) {
        return kind < rules->tech_count ? &rules->techs[kind].recipe : NULL;
    }
    return (verb == GAME_BUILD || verb == GAME_TRAIN) && kind < rules->kind_count
               ? &rules->kinds[kind].recipe
               : NULL;
}

/* ---- Words ---- */

static void LAM_PRINTF(2, 3) append(card_text *words, const char *format, ...) {
    const size_t used = strlen(words->text);
    va_list values;
    va_start(values, format);
    lam_format_list(words->text + used, sizeof words->text - used, format, values);
    va_end(values);
}

static void append_kinds(card_text *words, const model_rules *rules, const char *lead,
                         model_kinds kinds) {
    for (uint32_t i = 0; kinds != 0 && i < rules->kind_count; i++) {
        if (kinds >> i & 1) {
            kinds &= ~(1U << i);
            append(words, "%s%s%s", lead, rules->kinds[i].name, kinds ? "" : ". ");
            lead = kinds & (kinds - 1) ? ", " : " and ";
        }
    }
}

card_text card_lack(const game_sight *seen, uint32_t verb, uint32_t kind) {
    static const char *const resources[] = {"ore", "timber"};
    const model_rules *rules = seen->rules;
    const model_recipe *recipe = card_recipe(rules, verb, kind);
    card_text words = {""};
    model_kinds standing = 0;
    for (uint32_t slot = 0; slot < seen->slot_count; slot++) {
        standing |=
            seen->own[slot].id != 0 && seen->own[slot].built >= 1 ? 1U << seen->own[slot].kind : 0;
    }
    for (uint32_t i = 0; recipe && i < MODEL_MAX_KINDS && !words.text[0]; i++) {
        if ((recipe->buildings & ~standing) >> i & 1) {
            append(&words, "Needs a %s first", rules->kinds[i].name);
        } else if ((recipe->techs & ~seen->stock.techs) >> i & 1) {
            append(&words, "Needs %s first", stage_title(rules->techs[i].name).text);
        }
    }
    for (uint32_t i = 0; recipe && i < MODEL_RESOURCES && !words.text[0]; i++) {
        if (recipe->cost[i] > seen->stock.resources[i]) {
            append(&words, "Needs %u more %s", recipe->cost[i] - seen->stock.resources[i],
                   resources[i]);
        }
    }
    if (recipe && !words.text[0] && verb == GAME_TRAIN &&
        seen->stock.upkeep + rules->kinds[kind].upkeep > seen->stock.supply) {
        append(&words, "%s",
               seen->stock.supply < rules->supply_limit ? "Needs more supply: build a depot"
                                                        : "Supply is at its limit");
    }
    return words;
}

card_text card_describe_kind(const model_rules *rules, uint32_t index) {
    const model_kind *kind = &rules->kinds[index];
    card_text words = {""};
    model_kinds beats = 0;
    model_kinds fears = 0;
    model_kinds trains = 0;
    bool razes = false;
    bool researches = false;
    for (uint32_t i = 0; i < rules->kind_count; i++) {
        const model_kind *other = &rules->kinds[i];
        const model_kinds bit = other->class_of == MODEL_UNIT ? 1U << i : 0;
        beats |= kind->weapon.bonus[i] > 1 ? bit : 0;
        fears |= other->weapon.bonus[index] > 1 && kind->class_of == MODEL_UNIT ? bit : 0;
        trains |= other->recipe.makers >> index & 1 ? bit : 0;
        razes |= other->class_of == MODEL_BUILDING && kind->weapon.bonus[i] > 1;
    }
    for (uint32_t i = 0; i < rules->tech_count; i++) {
        researches |= (rules->techs[i].recipe.makers >> index & 1) != 0;
    }
    append(&words, "%s", kind->load > 0 ? "Gathers, builds and repairs. " : "");
    append_kinds(&words, rules, "Trains ", trains);
    append(&words, "%s", researches ? "Researches technologies. " : "");
    append(&words, "%s", kind->stores ? "Workers deliver here. " : "");
    if (kind->supply > 0) {
        append(&words, "Gives %u supply. ", kind->supply);
    }
    if (kind->class_of == MODEL_BUILDING && !words.text[0]) {
        append(&words, "%s",
               kind->weapon.damage > 0 ? "Shoots at enemies in range. "
               : kind->size == 1       ? "Bars the way. Drag for a line. "
                                       : "");
    }
    append(&words, "%s", razes ? "Breaks buildings. " : "");
    append_kinds(&words, rules, "Strong against ", beats);
    append_kinds(&words, rules, "Weak against ", fears);
    return words;
}

card_text card_describe_tech(const model_rules *rules, uint32_t tech) {
    const model_effect effect = rules->techs[tech].effect;
    const struct {
        const char *name;
        float share;
    } shares[] = {{"damage", effect.damage},
                  {"range", effect.range},
                  {"speed", effect.speed},
                  {"load", effect.load},
                  {"health", effect.health}};
    card_text words = {""};
    for (uint32_t i = 0; i < LAM_COUNT(shares); i++) {
        if (shares[i].share != 0) {
            append(&words, "%s%+.0f%% %s", words.text[0] ? ", " : "", (double)shares[i].share * 100,
                   shares[i].name);
        }
    }
    if (effect.armour != 0) {
        append(&words, "%s%+g armour", words.text[0] ? ", " : "", (double)effect.armour);
    }
    append_kinds(&words, rules, " for ", rules->techs[tech].improves);
    return words;
}
