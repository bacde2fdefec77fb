/* Four floats at a time, where every processor of the kind has exact instructions for that. */
#include "network.h"

#include <lamina/base/vectors.h>

#ifdef LAM_HAS_VECTORS

#define LANES 4
#define TARGET
#ifdef __x86_64__
#define GREATER __builtin_ia32_maxps
#define LESSER __builtin_ia32_minps
#endif
#include "kernel.h"

const neural_kernel *lami_neural_vector_kernel(void) {
    return &kernel;
}

#else

const neural_kernel *lami_neural_vector_kernel(void) {
    return NULL;
}

#endif
