/* The game's events as news, for moods and barks. A thing hears what happens to it as
 * `own.stomped`, foes nearby hear that as `ally.stomped`, and everyone hears of the hero as
 * `pip.died`.
 */
#include "minds.h"

#include <lamina/layers/behavior/bark.h>

static const char *const EVENT_NAMES[] = {
    [GAME_EVENT_THREW] = "threw",       [GAME_EVENT_BROKE] = "broke",
    [GAME_EVENT_COIN] = "coin",         [GAME_EVENT_POWERED] = "powered",
    [GAME_EVENT_LIFE] = "life",         [GAME_EVENT_STOMPED] = "stomped",
    [GAME_EVENT_KICKED] = "kicked",     [GAME_EVENT_PARRIED] = "parried",
    [GAME_EVENT_DEFEATED] = "defeated", [GAME_EVENT_HURT] = "hurt",
    [GAME_EVENT_DIED] = "died",         [GAME_EVENT_CHECKPOINT] = "checkpoint",
    [GAME_EVENT_BEGAN] = "began",       [GAME_EVENT_CLEARED] = "cleared",
};

static lam_status wire(assembly *minds) {
    static const char *const topics[] = {"own", "ally", "pip"};
    for (uint32_t i = 0; i < LAM_COUNT(topics); i++) {
        const lam_topic_def def = {topics[i], lam_type_table(LAM_NAME)};
        if (lam_topic_declare(minds->world, &def).id == 0) {
            return lam_world_error(minds->world)->status;
        }
    }
    for (uint32_t i = 0; i < LAM_COUNT(EVENT_NAMES); i++) {
        if (EVENT_NAMES[i] && lam_world_name(minds->world, EVENT_NAMES[i]).id == 0) {
            return lam_world_error(minds->world)->status;
        }
    }
    return LAM_OK;
}

static bool tell(lam_world *world, const char *topic, lam_address to, lam_name event) {
    return lam_bus_post(world, &(lam_post){lam_topic_find(world, topic), to, LAM_PAYLOAD(event)})
               .id != 0;
}

static bool spread(assembly *minds, const game_event *event, lam_name name) {
    const float earshot = 10;
    const lam_agent agent = assembly_agent(minds, event->thing.id);
    if (event->thing.kind == GAME_HERO) {
        return tell(minds->world, "pip", lam_to_all(), name);
    }
    return (lam_agent_is_null(agent) || tell(minds->world, "own", lam_to_agent(agent), name)) &&
           (event->thing.kind != GAME_FOE ||
            tell(minds->world, "ally", lam_to_area(event->position, earshot), name));
}

static lam_status observe(assembly *minds) {
    for (uint32_t i = 0; i < minds->seen.event_count; i++) {
        const game_event *event = &minds->seen.events[i];
        const char *name = event->kind < LAM_COUNT(EVENT_NAMES) ? EVENT_NAMES[event->kind] : NULL;
        if (name && !spread(minds, event, lam_name_of(name))) {
            return lam_world_error(minds->world)->status;
        }
    }
    return LAM_OK;
}

const char *assembly_bark(const assembly *minds, uint32_t thing_id) {
    return lam_bark_text(minds->world, assembly_agent(minds, thing_id));
}

const minds_part barks_part = {wire, .observe = observe};
