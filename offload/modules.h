/* A card's loaded code, which all its streams share. */
#pragma once

#include "backend.h"
#include "card.h"

/* The kernel of a prebuilt region; its file's image is loaded on first need. The card is entered.
   Returns a result of the driver's. */
int find_prebuilt_function(card *c, const void *region, void **function);
/* For a card that no stream uses. */
void unload_prebuilt_modules(card *c);

/* See kernel_loader. */
bool load_compiled_kernel(card *c, const char *code, size_t bytes, const char *symbol,
                          loaded_kernel *k, failure *error);
void unload_compiled_kernel(card *c, const loaded_kernel *k);
