/* Makes a reduction part of a formula: a short one by repeating its operand, and one whose lines
   fit a team by row ops. The same goes for a softmax and a cumulative sum. */
#pragma once

#include "graph/reduce_node.h"
#include "schedule/builder.h"

typedef enum { IN_NO_FORMULA, IN_UNROLLED_LINES, IN_ROWS } lowering;

/* How a pending reduction can be lowered, if the launch allows. */
lowering lowering_of(const storage *st);
/* As lower_storage, or DECLINED. */
int lower_reduction(builder *b, storage *st, const element_map *map);

/* Whether reducing the results of each row by `st`'s own reducer gives its result. */
bool reduces_in_stages(const storage *st);
/* For such a reduction, whose input is `x`: the result of each row. */
int lower_first_stage(builder *b, const storage *st, int x);
/* What reduces those, for rows of this length. */
reduce_op second_stage(const storage *st, int64_t length);
