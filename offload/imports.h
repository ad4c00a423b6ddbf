/* The functions that loaded objects take from others. */
#pragma once

#include <stdbool.h>

/* Whether any object of the process does. */
bool is_imported(const char *name);
/* Sends the calls that `library` makes of `name` to `replacement`, and no other object's. Before
   that it sets *original. False if the library has no such import. */
bool redirect_import(void *library, const char *name, void *replacement, void **original);
