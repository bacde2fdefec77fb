/* Barks and signs, on the page. */
#ifndef PLATFORMER_VIEW_SPEECH_H
#define PLATFORMER_VIEW_SPEECH_H

#include "actors.h"

/* The last sign that the hero passed. He crosses one in a moment, so it stays until it is read. */
typedef struct speech_sign {
    char text[512];
    float seconds; /* left */
} speech_sign;

void speech_watch(speech_sign *sign, const view_stage *stage, bool began);
void speech_draw_sign(const speech_sign *sign, const view_stage *stage);
void speech_draw_barks(const view_stage *stage, const view_actors *actors);

#endif
