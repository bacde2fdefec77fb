/* A neural network within a layer, whose outputs are facts that the layer writes. Perception's
 * `networks` and the action "neural" are built on this, and a game's own layer can be.
 */
#ifndef LAMINA_CORE_INFERENCE_H
#define LAMINA_CORE_INFERENCE_H

#include <lamina/core/self.h>
#include <lamina/techniques/learn/inference.h>

typedef struct lam_neural_facts lam_neural_facts;

/* One for each of the layer's passes. `name` is what causes call it. NULL after a fault, which
 * binding ignores. */
LAM_API lam_neural_facts *lam_neural_facts_declare(lam_builder *builder, const char *name,
                                                   const lam_inference_def *def);
LAM_API void lam_neural_facts_bind(lam_builder *builder, lam_neural_facts *network);

/* Runs it for the current agent. With tracing, its facts and `self->cause` get a cause that names
 * the most unusual input, and leads to `parent` or, if that is null, to that input's own cause. */
LAM_API void lam_neural_facts_update(lam_self *self, const lam_neural_facts *network,
                                     lam_cause parent);

/* The same bits, sooner, and with no causes: for agents whose `self->facts` were kept during this
 * very call of the layer's `update`. */
LAM_API void lam_neural_facts_update_batch(const lam_neural_facts *network, uint8_t *const *facts,
                                           uint32_t count);

/* A row for each output, and then for each input. */
LAM_API void lam_neural_facts_outline(const lam_view *view, const lam_neural_facts *network,
                                      const lam_outline *rows);

#endif
