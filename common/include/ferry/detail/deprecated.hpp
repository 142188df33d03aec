// Marks what is kept only for older programs. It goes on working, and is never removed.
#pragma once

#ifdef FERRY_NO_DEPRECATION_WARNINGS
#define FERRY_DEPRECATED(advice)
#else
#define FERRY_DEPRECATED(advice) [[deprecated(advice)]]
#endif

// Follows a function that gives a buffer's writable elements. Older programs call it on a const
// buffer, and take its address, which an overload that warns would make ambiguous.
#ifdef FERRY_STRICT_CONST
#define FERRY_CONST_UNLESS_STRICT
#else
#define FERRY_CONST_UNLESS_STRICT const
#endif
