/* Keeps the causes of a side's commands while the game has those, which drops a cause whenever it
 * is saved or loaded. Nothing here is hashed or decides anything, and without tracing it does
 * nothing.
 */
#include "side.h"

#include <lamina/core/cause.h>

enum {
    JOURNAL_LENGTH = 512 /* commands; at the most allowed, nearly three minutes' */
};

struct journal {
    lam_cause commands[JOURNAL_LENGTH]; /* by number */
    /* By a building's slot, the last of its commands of each sort. */
    lam_cause works[GAME_MAX_SLOTS], rallies[GAME_MAX_SLOTS];
};

static void transfer(void *data, lam_archive *archive) {
    struct journal *book = data;
    const lam_table *causes = lam_type_table(LAM_CAUSE);
    lam_archive_values(archive, causes, book->commands, JOURNAL_LENGTH);
    lam_archive_values(archive, causes, book->works, GAME_MAX_SLOTS);
    lam_archive_values(archive, causes, book->rallies, GAME_MAX_SLOTS);
}

static lam_status wire(assembly *minds) {
    minds->journal = staff_keep(minds->world, "journal", sizeof *minds->journal, NULL);
    return minds->journal
               ? lam_cause_holder_add(minds->world,
                                      &(lam_cause_holder){"journal", transfer, minds->journal})
               : lam_world_error(minds->world)->status;
}

const char *journal_verb(uint32_t verb) {
    static const char *const verbs[GAME_VERBS] = {
        "idle", "move",  "attack-move", "attack", "gather", "build",    "hold",  "shelter",
        "stop", "train", "research",    "rally",  "cancel", "demolish", "resign"};
    return verbs[verb < GAME_VERBS ? verb : GAME_IDLE];
}

static void note_buildings(assembly *minds, const game_command *command, lam_cause *causes) {
    for (uint32_t slot = 0; slot < minds->seen.slot_count; slot++) {
        causes[slot] = game_is_selected(&command->who, slot) ? command->order.cause : causes[slot];
    }
}

static void conclude(assembly *minds, game_controls *controls) {
    if (minds->side == GAME_WILD || !lam_world_is_tracing(minds->world)) {
        return;
    }
    game_commands *given = &controls->commands[minds->side];
    uint32_t allowed = minds->seen.stock.commands, number = minds->seen.last_number;
    for (uint32_t i = 0; i < given->count && i < GAME_MAX_COMMANDS && allowed > 0; i++) {
        game_order *order = &given->items[i].order;
        if (order->verb == GAME_IDLE || order->verb >= GAME_VERBS) {
            continue;
        }
        allowed--;
        if (minds->human && order->cause.id == 0) {
            order->cause = lam_cause_record(
                minds->world, (lam_agent){0},
                &(lam_reason){"the player gave the command {name}", journal_verb(order->verb)});
        }
        minds->journal->commands[++number % JOURNAL_LENGTH] = order->cause;
        if (order->verb == GAME_RALLY) {
            note_buildings(minds, &given->items[i], minds->journal->rallies);
        } else if (order->verb == GAME_TRAIN || order->verb == GAME_RESEARCH) {
            note_buildings(minds, &given->items[i], minds->journal->works);
        }
    }
}

lam_cause journal_order_cause(const assembly *minds, const game_order *order) {
    const game_sight *seen = &minds->seen;
    if (!lam_world_is_tracing(minds->world)) {
        return (lam_cause){0};
    }
    if (order->number > seen->last_number) {
        return lam_cause_record(
            minds->world, (lam_agent){0},
            &(lam_reason){"the scenario gave the command {name}", journal_verb(order->verb)});
    }
    if (seen->last_number - order->number < JOURNAL_LENGTH) {
        const lam_cause cause = minds->journal->commands[order->number % JOURNAL_LENGTH];
        return cause.id != 0 ? cause : order->cause;
    }
    for (uint32_t slot = 0; slot < seen->slot_count; slot++) {
        const game_order *rally = seen->inner[slot].orders;
        if (seen->own[slot].id != 0 && rally->verb == GAME_RALLY &&
            rally->number == order->number) {
            return minds->journal->rallies[slot];
        }
    }
    return (lam_cause){0};
}

lam_cause journal_work_cause(const assembly *minds, uint32_t slot) {
    return minds->journal->works[slot];
}

const side_part journal_part = {.wire = wire, .conclude = conclude};
