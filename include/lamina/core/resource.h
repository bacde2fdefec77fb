/* Things that a world holds by kind and name. A resource is bulk data that layers share, such as a
 * grid or an influence map. Registered code is a struct of callbacks, such as an action or a
 * vehicle model, which definitions and saves refer to by name.
 *
 * While a layer updates, resources are read-only: change them in its `before`, in a deferred call,
 * or between ticks.
 */
#ifndef LAMINA_CORE_RESOURCE_H
#define LAMINA_CORE_RESOURCE_H

#include <lamina/base/archive.h>
#include <lamina/core/handles.h>

typedef struct lam_resource_def {
    const char *kind; /* "influence map" */
    const char *name;
    void *data; /* not NULL; it stays where it is */

    /* Hashes, saves or loads it. Loading must cope with any values, and must not allocate for data
     * that the resource has held before, because a failed restore is undone that way. Without this
     * function the resource is no part of the world's state. */
    void (*transfer)(void *data, lam_archive *archive);

    /* It never changes. It is hashed once, now, and a snapshot holds only that fingerprint. */
    bool fixed;

    /* Runs when the world is destroyed, newest resource first; not if adding it fails. */
    void (*destroy)(void *data);

    /* Runs after every restore that succeeds, whether or not the snapshot had the resource. */
    void (*restored)(lam_world *world, void *data);
} lam_resource_def;

/* Refuses a second of the same kind and name. */
LAM_API lam_status lam_resource_add(lam_world *world, const lam_resource_def *def);

/* Its data, or NULL. */
LAM_API void *lam_resource_find(const lam_world *world, const char *kind, const char *name);

/* Keeps a copy of `size` bytes, for lam_builder_code(). Registering a name again replaces it for
 * later archetypes. */
LAM_API lam_status lam_code_register(lam_world *world, const char *kind, const char *name,
                                     const void *code, size_t size);

/* The copy, or NULL; `hint`, if given, is then offered each name of that kind. */
LAM_API const void *lam_code_find(const lam_world *world, const char *kind, const char *name,
                                  lam_hint *hint);

#endif
