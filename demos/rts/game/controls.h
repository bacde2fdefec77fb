/* What a player can do, and what a unit can. A zeroed value does nothing. */
#ifndef RTS_GAME_CONTROLS_H
#define RTS_GAME_CONTROLS_H

#include <lamina/base/field.h>
#include <lamina/base/maths.h>
#include <lamina/core/handles.h>

enum {
    GAME_PLAYERS = 2,
    GAME_WILD = 2, /* the side of beasts and deposits */
    GAME_SIDES = 3,
    GAME_MAX_SLOTS = 1280, /* things of one side */
    GAME_MAX_COMMANDS = 4, /* of one player in one tick */
    GAME_MAX_ORDERS = 16,  /* that a unit has queued */
    GAME_MAX_WORKS = 5,    /* that a building has queued */
};

/* A thing's id is never 0 and never used again. Each side has slots of its own, so that nothing
 * which one side does changes the other's ids. */
static inline uint32_t game_slot_of(uint32_t id) {
    return id & 0x7FF;
}

static inline uint32_t game_side_of(uint32_t id) {
    return id >> 11 & 3;
}

/* Some of a player's own things, by slot. */
typedef struct game_selection {
    uint64_t bits[GAME_MAX_SLOTS / 64];
} game_selection;

static inline void game_select(game_selection *selection, uint32_t slot) {
    selection->bits[slot / 64] |= (uint64_t)1 << slot % 64;
}

static inline void game_deselect(game_selection *selection, uint32_t slot) {
    selection->bits[slot / 64] &= ~((uint64_t)1 << slot % 64);
}

static inline bool game_is_selected(const game_selection *selection, uint32_t slot) {
    return selection->bits[slot / 64] >> slot % 64 & 1;
}

/* The numbers are stored in recordings. */
typedef enum game_verb {
    GAME_IDLE,
    GAME_MOVE,        /* to `position`, minding no enemy */
    GAME_ATTACK_MOVE, /* to `position`, fighting whatever is met */
    GAME_ATTACK,      /* `target`, which must be in sight, or a building that has been */
    GAME_GATHER,      /* from `target`, and then from deposits like it nearby */
    GAME_BUILD,       /* a `kind` at `position`; or finish or repair `target` */
    GAME_HOLD,        /* stand, and strike only what comes in range */
    GAME_SHELTER,     /* in `target`, until the next order */
    GAME_STOP,        /* this and the rest take effect at once, and are never a unit's order */
    GAME_TRAIN,       /* a `kind`, at whichever selected building has the least to do */
    GAME_RESEARCH,    /* the technology `kind`, likewise */
    GAME_RALLY,       /* what these buildings train goes to `position`, or gathers from `target` */
    GAME_CANCEL,      /* the last work queued; or an unfinished building; with its cost back */
    GAME_DEMOLISH,
    GAME_RESIGN,
    GAME_VERBS
} game_verb;

typedef enum game_shape {
    GAME_LOOSE, /* each for itself */
    GAME_LINE,  /* these keep together, with the ranged behind */
    GAME_COLUMN,
    GAME_WEDGE,
} game_shape;

typedef struct game_order {
    uint32_t verb; /* a game_verb */
    uint32_t target;
    lam_vec2 position; /* the game fills it in for a target, as its player last saw that */
    uint32_t kind;
    uint32_t shape; /* a game_shape, for the two moves */
    uint32_t
        number; /* the game's count of that player's commands: shared by all who got this one */
    lam_cause cause;
} game_order;

/* One order to any selection. Those in it that cannot obey are passed over. */
typedef struct game_command {
    game_order order;
    game_selection who;
    bool queued; /* after their present orders, rather than in place of them */
} game_command;

typedef struct game_commands {
    game_command items[GAME_MAX_COMMANDS];
    uint32_t count;
} game_commands;

extern const lam_table game_order_table;
extern const lam_table game_selection_table;
extern const lam_table game_command_table;
extern const lam_table game_commands_table;

typedef enum game_act {
    GAME_NO_ACT,
    GAME_STRIKE, /* `target`, if it is in sight and range and the weapon is ready */
    GAME_MINE,   /* in each tick, until the load is full */
    GAME_DELIVER,
    GAME_FOUND, /* lays down and pays for the building of its order, which then targets that */
    GAME_WORK,  /* in each tick, on an unfinished or damaged building */
    GAME_ENTER,
    GAME_LEAVE,
} game_act;

typedef enum game_outcome {
    GAME_GOING,
    GAME_DONE, /* either of these ends its present order */
    GAME_FAILED,
} game_outcome;

/* What one unit, tower or beast does in a tick. The rules cut it down to what is possible. */
typedef struct game_deed {
    lam_vec2 velocity;
    game_act act;
    uint32_t target;
    game_outcome outcome;
} game_deed;

typedef struct game_controls {
    game_commands commands[GAME_PLAYERS];
    game_deed deeds[GAME_SIDES][GAME_MAX_SLOTS];
} game_controls;

#endif
