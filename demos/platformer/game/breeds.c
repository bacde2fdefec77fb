/* How the breeds are read. One may be `like` an earlier one, and give only what differs. */
#include "tuning.h"

#include <lamina/base/number.h>

#include <string.h>

typedef struct game_breed_entry {
    const char *name, *like, *becomes, *throws;
    lam_vec2 size;
    model_breed breed;
    const lam_value *source; /* read again, over a copy of the breed that it is like */
} game_breed_entry;

static const float LEAST_SIZE = 0.25f, MOST_SIZE = 4;

/* The rules make these by name. */
static const char *const NEEDED[] = {"hero", "companion", "ghost", "cannonball", "berry", "heart"};

#define OWN(member, kind) LAM_SETTING_AS(#member, game_breed_entry, breed.member, kind)
#define MOVER(member, kind) LAM_SETTING_AS(#member, game_breed_entry, breed.mover.member, kind)

static const lam_setting entry_settings[] = {
    {LAM_SETTING(game_breed_entry, name, LAM_SET_TEXT), .required = true},
    {LAM_SETTING(game_breed_entry, like, LAM_SET_TEXT)},
    {OWN(habit, LAM_SET_CHOICE), .choices = "walks minds_ledges hops rises drifts schemes"},
    {LAM_SETTING(game_breed_entry, size, LAM_SET_VEC2)},
    {MOVER(walk, LAM_SET_NUMBER), .most = MODEL_TOP_SPEED},
    {MOVER(run, LAM_SET_NUMBER), .most = MODEL_TOP_SPEED},
    {MOVER(grip, LAM_SET_NUMBER), .least = 0.01f, .most = 1},
    {MOVER(air_grip, LAM_SET_NUMBER), .least = 0.01f, .most = 1},
    {MOVER(gravity, LAM_SET_NUMBER), .most = 300},
    {MOVER(cut, LAM_SET_NUMBER), .most = 3000},
    {MOVER(fall, LAM_SET_NUMBER), .least = 1, .most = MODEL_TOP_SPEED},
    {MOVER(jump, LAM_SET_NUMBER), .most = MODEL_TOP_SPEED},
    {MOVER(lift_ticks, LAM_SET_COUNT), .most = 120},
    {MOVER(grace_ticks, LAM_SET_COUNT), .most = 30},
    {MOVER(buffer_ticks, LAM_SET_COUNT), .most = 30},
    {MOVER(passes_walls, LAM_SET_BOOL)},
    {OWN(hurts, LAM_SET_BOOL)},
    {OWN(stompable, LAM_SET_BOOL)},
    {OWN(kickable, LAM_SET_BOOL)},
    {OWN(guards, LAM_SET_BOOL)},
    {OWN(bars, LAM_SET_BOOL)},
    {OWN(health, LAM_SET_COUNT), .least = 1, .most = 99},
    {LAM_SETTING(game_breed_entry, becomes, LAM_SET_TEXT)},
    {LAM_SETTING(game_breed_entry, throws, LAM_SET_TEXT)},
    {OWN(reload, LAM_SET_NUMBER), .least = 0.05f, .most = 60},
    {OWN(mercy, LAM_SET_NUMBER), .most = 60},
    {OWN(life, LAM_SET_NUMBER), .most = 600},
    {OWN(reach, LAM_SET_NUMBER), .most = 8},
};

static void read_entry(lam_draft *draft, const lam_value *value, void *target);

static const lam_form entry_form = {LAM_FORM("a breed", game_breed_entry, entry_settings),
                                    .key = "name", .read = read_entry};

static void read_entry(lam_draft *draft, const lam_value *value, void *target) {
    game_breed_entry *entry = target;
    entry->source = value;
    lam_form_read_parts(draft, value, &(lam_form_part){&entry_form, entry}, 1);
}

const lam_form *game_breeds_form(void) {
    static const lam_setting settings[] = {
        {LAM_SETTING_LIST("breeds", game_breeds, entries, count, LAM_SET_STRUCT), .required = true,
         .form = &entry_form},
    };
    static const lam_form form = {LAM_FORM("the breeds", game_breeds, settings)};
    return &form;
}

int32_t game_breed_named(const model_breed *breeds, uint32_t count, const char *name) {
    for (uint32_t i = 0; i < count; i++) {
        if (strcmp(breeds[i].name, name) == 0) {
            return (int32_t)i;
        }
    }
    return -1;
}

/* Among the first `count`; -1 for no name, or after a fault. */
static int32_t find(lam_draft *draft, const game_breeds *breeds, uint32_t count, const char *name) {
    lam_hint hint = {.typed = name};
    for (uint32_t i = 0; name && i < count; i++) {
        if (strcmp(breeds->entries[i].name, name) == 0) {
            return (int32_t)i;
        }
        lam_hint_offer(&hint, breeds->entries[i].name);
    }
    if (name) {
        lam_draft_fault(draft, name, LAM_NOT_FOUND, "there is no %sbreed \"%s\"%s",
                        count < breeds->count ? "earlier " : "", name, lam_hint_text(&hint));
    }
    return -1;
}

static void make_breed(lam_draft *draft, game_breeds *breeds, const game_breed_entry *entry,
                       model_breed *breed) {
    const lam_vec2 size = entry->size;
    if (!(lam_min(size.x, size.y) >= LEAST_SIZE && lam_max(size.x, size.y) <= MOST_SIZE)) {
        lam_draft_fault(draft, entry->name, LAM_INVALID,
                        "a breed needs a size, from %g to %g tiles each way", (double)LEAST_SIZE,
                        (double)MOST_SIZE);
    }
    if (strlen(entry->name) >= sizeof breed->name) {
        lam_draft_fault(draft, entry->name, LAM_LIMIT, "a breed's name has at most %d letters",
                        (int)sizeof breed->name - 1);
    }
    *breed = entry->breed;
    lam_format(breed->name, sizeof breed->name, "%s", entry->name);
    breed->mover.half = lam_vec2_scale(size, 0.5f);
    breed->mover.run = lam_max(breed->mover.run, breed->mover.walk);
    breed->mover.air_grip = lam_or_default(breed->mover.air_grip, breed->mover.grip);
    breed->becomes = find(draft, breeds, breeds->count, entry->becomes);
    breed->throws = find(draft, breeds, breeds->count, entry->throws);
}

void game_breeds_check(void *user, lam_draft *draft, void *document) {
    static const game_breed_entry plain = {
        .breed = {.mover = {.grip = 1, .fall = 20}, .health = 1, .reload = 1, .mercy = 0.15f}};
    game_breeds *breeds = document;
    (void)user;
    if (breeds->count > GAME_MAX_BREEDS) {
        lam_draft_fault(draft, &breeds->count, LAM_LIMIT, "there may be at most %d breeds",
                        GAME_MAX_BREEDS);
        return;
    }
    game_breed_entry *whole = lam_draft_allocate(draft, GAME_MAX_BREEDS, sizeof *whole);
    for (uint32_t i = 0; whole && i < breeds->count; i++) {
        const int32_t like = find(draft, breeds, i, breeds->entries[i].like);
        whole[i] = like < 0 ? plain : whole[like];
        read_entry(draft, breeds->entries[i].source, &whole[i]);
        make_breed(draft, breeds, &whole[i], &breeds->items[i]);
        if (game_breed_named(breeds->items, i, whole[i].name) >= 0) {
            lam_draft_fault(draft, whole[i].name, LAM_INVALID, "two breeds are named \"%s\"",
                            whole[i].name);
        }
    }
    for (uint32_t i = 0; whole && i < LAM_COUNT(NEEDED); i++) {
        if (game_breed_named(breeds->items, breeds->count, NEEDED[i]) < 0) {
            lam_draft_fault(draft, &breeds->count, LAM_NOT_FOUND, "the rules need a breed \"%s\"",
                            NEEDED[i]);
        }
    }
}
