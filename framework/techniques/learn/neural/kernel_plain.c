/* One float at a time, for any C compiler. */
#define LANES 1
#define TARGET
#include "kernel.h"

const neural_kernel *lami_neural_plain_kernel(void) {
    return &kernel;
}
