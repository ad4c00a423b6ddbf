/* Makes take, roll, pad, tile, concat and pack the loads of whatever reads them. */
#pragma once

#include "schedule/builder.h"

/* As lower_storage, or DECLINED. */
int lower_index_op(builder *b, storage *st, const element_map *map);
/* A bad index must be reported even where nothing reads its element. So this makes a blocker of
   each take whose indices the launch does not all check. */
void block_unchecked_takes(builder *b);
