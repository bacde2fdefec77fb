/* Describes how a world's archetypes are wired, from the compiled archetypes themselves. */
#ifndef LAMINA_CORE_DESCRIBE_H
#define LAMINA_CORE_DESCRIBE_H

#include <lamina/base/error.h>
#include <lamina/base/stream.h>
#include <lamina/core/handles.h>

typedef enum lam_describe_style {
    LAM_DESCRIBE_TEXT,    /* each layer's rate, source file, techniques, inputs and outputs */
    LAM_DESCRIBE_MERMAID, /* a flow chart of the same */
} lam_describe_style;

/* Appends the description to `text`, whose bytes then end in a zero. */
LAM_API lam_status lam_world_describe(lam_world *world, lam_describe_style style, lam_writer *text);

/* The same for one archetype. Both show the outline of each decider that a layer runs. */
LAM_API lam_status lam_archetype_describe(lam_world *world, lam_archetype archetype,
                                          lam_describe_style style, lam_writer *text);

#endif
