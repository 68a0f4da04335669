#include "base/cpu.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static cpu_level detect(void) {
#ifdef __x86_64__
    const char *cap = getenv("CIMBAL_CPU");
    if ((cap && strcmp(cap, "baseline") == 0) || !__builtin_cpu_supports("avx2") ||
        !__builtin_cpu_supports("bmi2"))
        return CPU_BASELINE;
    if ((cap && strcmp(cap, "avx2") == 0) || !__builtin_cpu_supports("avx512vl") ||
        !__builtin_cpu_supports("avx512bw") || !__builtin_cpu_supports("avx512dq"))
        return CPU_AVX2;
    return CPU_AVX512;
#else
    return CPU_BASELINE;
#endif
}

cpu_level cpu_best(void) {
    static atomic_int known; /* every thread that fills it writes the same value */
    int level = atomic_load_explicit(&known, memory_order_relaxed);
    if (!level) {
        level = (int)detect();
        atomic_store_explicit(&known, level, memory_order_relaxed);
    }
    return (cpu_level)level;
}
