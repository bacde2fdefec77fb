/* Eight floats at a time, if the processor turns out to have AVX2. */
#include "network.h"

#if defined(__GNUC__) && defined(__x86_64__) && !defined(_WIN32) && !defined(LAM_NO_VECTORS)

#define LANES 8
#define TARGET __attribute__((target("avx2")))
#define GREATER __builtin_ia32_maxps256
#define LESSER __builtin_ia32_minps256
#include "kernel.h"

const neural_kernel *lami_neural_avx2_kernel(void) {
    return __builtin_cpu_supports("avx2") ? &kernel : NULL;
}

#else

const neural_kernel *lami_neural_avx2_kernel(void) {
    return NULL;
}

#endif
