/* Writing deciders' charts, and users' text, into descriptions. */
#ifndef LAMINA_CORE_PRIVATE_DESCRIBE_H
#define LAMINA_CORE_PRIVATE_DESCRIBE_H

#include <lamina/base/stream.h>
#include <lamina/techniques/decide/chart.h>

/* Users' text: on one line and unable to drive a terminal, or within a label of Mermaid's. */
void lami_write_plain(lam_writer *text, const char *words);
void lami_write_label(lam_writer *text, const char *label);

/* Each fails the writer if memory runs out. */
void lami_chart_write_text(const lam_chart *chart, const lam_allocator *allocator,
                           lam_writer *text);

/* It hangs from the node `owner`, of which it is chart `number`. */
void lami_chart_write_mermaid(const lam_chart *chart, const char *owner, uint32_t number,
                              const lam_allocator *allocator, lam_writer *text);

#endif
