/* What the player is told in words: alerts, which have a place to jump to, and refusals. */
#ifndef RTS_VIEW_NEWS_H
#define RTS_VIEW_NEWS_H

#include "../game/observe.h"
#include "sounds.h"

enum {
    NEWS_LINES = 4,
    NEWS_SECONDS = 7,
    NEWS_REFUSAL_SECONDS = 3,
};

typedef struct news_item {
    char text[96]; /* "" for none */
    float age;     /* seconds on the wall clock */
    lam_vec2 place;
    bool is_alarm;
} news_item;

/* Start from zeros. */
typedef struct view_news {
    news_item alerts[NEWS_LINES]; /* the latest first */
    news_item refusal;
    struct {
        lam_vec2 place;
        uint32_t until; /* the tick before which no new alarm is raised near it */
    } fights[4];
    uint32_t cues; /* a bit for each sound_cue that is owed */
} view_news;

/* After each tick. Refusals are passed over unless the commands were a human's. */
void news_watch(view_news *news, const game_sight *seen, bool human);

void news_age(view_news *news, float seconds);
void news_refuse(view_news *news, const char *text);

/* The alert to jump to: an alarm that is still shown, or else the latest. NULL if there is none. */
const news_item *news_foremost(const view_news *news);

#endif
