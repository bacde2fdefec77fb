/* The command card: what a selection can be told to do. It comes from the rules, so a new kind or
 * technology has its button at once. The buttons lie as their keys do, from Q to B.
 */
#ifndef RTS_VIEW_CARD_H
#define RTS_VIEW_CARD_H

#include "selection.h"

enum {
    CARD_COLUMNS = 5,
    CARD_BUTTONS = 3 * CARD_COLUMNS,
};

#define CARD_KEYS "QWERTASDFGZXCVB"

typedef enum card_action {
    CARD_NOTHING,
    CARD_MAKE, /* build, train or research */
    CARD_ATTACK,
    CARD_STOP,
    CARD_HOLD,
    CARD_FORMATION,
    CARD_SHELTER,
    CARD_RALLY,
    CARD_CANCEL,
    CARD_SEND_OUT,
    CARD_DEMOLISH,
} card_action;

typedef struct card_button {
    card_action action;
    uint32_t verb, kind; /* of CARD_MAKE */
} card_button;

typedef struct view_card {
    card_button buttons[CARD_BUTTONS];
} view_card;

typedef struct card_text {
    char text[320];
} card_text;

view_card card_for(const selection_summary *selected, const game_sight *seen);

/* NULL unless the verb makes something, and there is such a kind or technology. */
const model_recipe *card_recipe(const model_rules *rules, uint32_t verb, uint32_t kind);

/* Why the side cannot make it now, or "". */
card_text card_lack(const game_sight *seen, uint32_t verb, uint32_t kind);

/* What a kind or a technology is good for, in words. */
card_text card_describe_kind(const model_rules *rules, uint32_t index);
card_text card_describe_tech(const model_rules *rules, uint32_t tech);

#endif
