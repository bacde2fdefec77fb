/* What every Lamina header needs: the version, linkage, and a few small macros.
 * docs/conventions.md has the rules that all the headers keep. */
#ifndef LAMINA_BASE_API_H
#define LAMINA_BASE_API_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define LAM_VERSION_MAJOR 0
#define LAM_VERSION_MINOR 1
#define LAM_VERSION_PATCH 0

#ifdef __cplusplus
#define LAM_LINKAGE extern "C"
#define LAM_LITERAL(type) type
#else
#define LAM_LINKAGE extern
/* `LAM_LITERAL(lam_vec2){1, 2}` is a struct value in both C and C++. */
#define LAM_LITERAL(type) (type)
#endif

#if defined(_WIN32) && defined(LAM_BUILDING)
#define LAM_API LAM_LINKAGE __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define LAM_API LAM_LINKAGE __attribute__((visibility("default")))
#else
#define LAM_API LAM_LINKAGE
#endif

#if defined(__MINGW32__) && !defined(__clang__) /* whose `printf` is one that has no %zu */
#define LAM_PRINTF(format_at, values_at) __attribute__((format(gnu_printf, format_at, values_at)))
#elif defined(__GNUC__)
#define LAM_PRINTF(format_at, values_at) __attribute__((format(printf, format_at, values_at)))
#else
#define LAM_PRINTF(format_at, values_at)
#endif

/* The number of items in an array. Lists in definitions are a pointer and such a count. */
#define LAM_COUNT(array) ((uint32_t)(sizeof(array) / sizeof((array)[0])))

#endif
