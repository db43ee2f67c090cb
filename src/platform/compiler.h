/* Hints to the compiler. */
#ifndef CUBLASX_PLATFORM_COMPILER_H
#define CUBLASX_PLATFORM_COMPILER_H

/* A short call takes as long as its launch, and each frame above the driver's adds about 10 ns to that. So the
 * functions on its way are CX_FLAT, which inlines all that they call, except what is CX_RARE. */
#define CX_FLAT [[gnu::flatten]]
#define CX_RARE [[gnu::cold, gnu::noinline]]

#ifndef _WIN32
#define CX_PRINTF(format_index) [[gnu::format(__printf__, format_index, (format_index) + 1)]]
#else
#define CX_PRINTF(format_index)
#endif

#endif
