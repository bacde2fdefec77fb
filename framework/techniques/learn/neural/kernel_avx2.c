/* Eight floats at a time, if the processor turns out to have AVX2. */
#include "network.h"

#include <lamina/base/vectors.h>

#ifdef LAM_HAS_AVX2

#define LANES 8
#define TARGET LAM_TARGET_AVX2
#define GREATER __builtin_ia32_maxps256
#define LESSER __builtin_ia32_minps256
#include "kernel.h"

const neural_kernel *lami_neural_avx2_kernel(void) {
    return lam_vectors_choose(LAM_VECTORS_AVX2) == LAM_VECTORS_AVX2 ? &kernel : NULL;
}

#else

const neural_kernel *lami_neural_avx2_kernel(void) {
    return NULL;
}

#endif
