#include "news.h"

#include "card.h"
#include "stage.h"

#include <lamina/base/number.h>

#include <string.h>

static const float SAME_FIGHT = 18; /* tiles */

enum {
    QUIET_TICKS = 12 * MODEL_TICK_RATE /* after which a fight is a new one */
};

void news_age(view_news *news, float seconds) {
    for (uint32_t i = 0; i < NEWS_LINES; i++) {
        news->alerts[i].age += seconds;
    }
    news->refusal.age += seconds;
}

void news_refuse(view_news *news, const char *text) {
    news->refusal.age = 0;
    lam_format(news->refusal.text, sizeof news->refusal.text, "%s", text);
    news->cues |= 1U << SOUND_REFUSAL;
}

static void alert(view_news *news, const char *name, const char *what, lam_vec2 place,
                  bool is_alarm) {
    news_item item = {.place = place, .is_alarm = is_alarm};
    lam_format(item.text, sizeof item.text, "%s %s", stage_title(name).text, what);
    uint32_t dropped = 0;
    while (dropped < NEWS_LINES - 1 && strcmp(news->alerts[dropped].text, item.text) != 0) {
        dropped++;
    }
    memmove(news->alerts + 1, news->alerts, dropped * sizeof item);
    news->alerts[0] = item;
    news->cues |= 1U << (is_alarm ? SOUND_ALARM : SOUND_READY);
}

static bool is_new_fight(view_news *news, lam_vec2 place, uint32_t tick) {
    uint32_t stalest = 0;
    for (uint32_t i = 0; i < LAM_COUNT(news->fights); i++) {
        if (tick < news->fights[i].until &&
            lam_vec2_length(lam_vec2_subtract(place, news->fights[i].place)) < SAME_FIGHT) {
            news->fights[i].until = tick + QUIET_TICKS;
            return false;
        }
        stalest = news->fights[i].until < news->fights[stalest].until ? i : stalest;
    }
    if (tick < news->fights[stalest].until) {
        return false;
    }
    news->fights[stalest].place = place;
    news->fights[stalest].until = tick + QUIET_TICKS;
    return true;
}

static void explain(view_news *news, const game_sight *seen, const game_event *event) {
    static const char *const reasons[] = {
        [GAME_TOO_FAST] = "Too many orders at once",
        [GAME_TOO_POOR] = "Not enough ore or timber",
        [GAME_NO_SUPPLY] = "Not enough supply",
        [GAME_NOT_YET] = "That needs another building or technology first",
        [GAME_NO_ROOM] = "There is no room to build there",
        [GAME_QUEUE_FULL] = "The queue is full",
        [GAME_NO_TARGET] = "That target is gone",
        [GAME_NOBODY] = "Nothing that is selected can do that",
    };
    const bool is_lack = event->detail >= GAME_TOO_POOR && event->detail <= GAME_NOT_YET;
    const card_text lack =
        is_lack ? card_lack(seen, event->order.verb, event->order.kind) : (card_text){""};
    news_refuse(news, lack.text[0]                         ? lack.text
                      : event->detail < LAM_COUNT(reasons) ? reasons[event->detail]
                                                           : "That cannot be done");
}

void news_watch(view_news *news, const game_sight *seen, bool human) {
    for (const game_event *event = seen->events; event < seen->events + seen->event_count;
         event++) {
        const model_kind *kind = &seen->rules->kinds[event->thing.kind];
        const lam_vec2 place = event->thing.position;
        if (event->kind == GAME_EVENT_REFUSED && human) {
            explain(news, seen, event);
        } else if (event->kind == GAME_EVENT_RESEARCHED) {
            alert(news, seen->rules->techs[event->detail].name, "researched", place, false);
        } else if (event->kind == GAME_EVENT_DIED && kind->class_of == MODEL_DEPOSIT) {
            alert(news, kind->name, "used up", place, false);
        } else if (game_side_of(event->thing.id) != seen->side) {
            continue;
        } else if (event->kind == GAME_EVENT_FINISHED && kind->vital) {
            alert(news, kind->name, "built", place, false);
        } else if (event->kind == GAME_EVENT_BORN && kind->class_of == MODEL_UNIT && human) {
            alert(news, kind->name, "ready", place, false);
        } else if (event->kind == GAME_EVENT_DIED && kind->vital) {
            alert(news, kind->name, "lost", place, true);
        } else if (event->kind == GAME_EVENT_HURT && is_new_fight(news, place, seen->tick)) {
            alert(news,
                  kind->size > 0   ? kind->name
                  : kind->load > 0 ? "workers"
                                   : "soldiers",
                  "under attack", place, true);
        }
    }
}

const news_item *news_foremost(const view_news *news) {
    for (const news_item *item = news->alerts; item < news->alerts + NEWS_LINES; item++) {
        if (item->is_alarm && item->age < NEWS_SECONDS) {
            return item;
        }
    }
    return news->alerts[0].text[0] ? news->alerts : NULL;
}
