/* cmocka, after the headers that it needs, and an assertion that it lacks. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <string.h>

#define assert_holds(text, part)                                                                   \
  do {                                                                                             \
    const char *whole = (text), *sought = (part);                                                  \
    if (!whole || !strstr(whole, sought))                                                          \
      fail_msg("'%s' lacks '%s'", whole, sought);                                                  \
  } while (0)
