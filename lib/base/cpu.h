/* Choosing vector code at run time.
 *
 * A file named *.simd.c is compiled once per instruction set. It includes "base/simd.h", and names
 * its table of kernels SIMD_NAME(table). A header declares the copies with SIMD_DECLARE, and
 * callers reach the right one through SIMD_PICK(table).
 */
#ifndef CIMBAL_BASE_CPU_H
#define CIMBAL_BASE_CPU_H

typedef enum cpu_level { CPU_BASELINE = 1, CPU_AVX2, CPU_AVX512 } cpu_level;

/* The widest set that this CPU has. The variable CIMBAL_CPU, "baseline" or "avx2", lowers it. */
cpu_level cpu_best(void);

#ifdef __x86_64__
#define SIMD_DECLARE(type, name) extern const type name##_baseline, name##_avx2, name##_avx512
#define SIMD_PICK(name)                                                                            \
    (cpu_best() == CPU_AVX512 ? &name##_avx512                                                     \
     : cpu_best() == CPU_AVX2 ? &name##_avx2                                                       \
                              : &name##_baseline)
#else
#define SIMD_DECLARE(type, name) extern const type name##_baseline
#define SIMD_PICK(name) (&name##_baseline)
#endif

#endif
