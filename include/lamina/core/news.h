/* Messages as the news that techniques wait for, such as "alarm" or "noticed.intruder". For a layer
 * or an action that runs a technique without core/decision.h.
 */
#ifndef LAMINA_CORE_NEWS_H
#define LAMINA_CORE_NEWS_H

#include <lamina/core/builder.h>
#include <lamina/techniques/decide/task.h>

/* In `bind`: a pattern for lam_news_matches(), and the topic to subscribe to, which is null after a
 * fault. A detail that could never match is a fault or a warning. */
LAM_API lam_news lam_builder_news(lam_builder *builder, const char *text, lam_topic *topic);

/* Its `source` is the message. */
LAM_API lam_news lam_message_news(const lam_world *world, const lam_message *message);

#endif
