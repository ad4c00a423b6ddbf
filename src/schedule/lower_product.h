/* Makes a small product part of a formula, which adds up its terms one by one. */
#pragma once

#include "schedule/builder.h"

/* As lower_storage, or DECLINED. */
int lower_small_product(builder *b, const node *n, const element_map *map);
