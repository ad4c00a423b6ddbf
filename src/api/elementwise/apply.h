/* Makes elementwise nodes, for the public calls and for ops that are built from them. */
#pragma once

#include "api/checks.h"
#include "graph/map_node.h"
#include "schedule/add_node.h"

ot_tensor *new_map_result(ot_scope *s, const map_parameters *parameters, ot_tensor *const *inputs,
                          int input_count, ot_dtype dtype, const layout *shape);
/* These three take NULL, from an earlier failure. */
ot_tensor *new_cast(ot_scope *s, ot_tensor *x, ot_dtype dtype);
/* `x` itself if it is so already. */
ot_tensor *as_dense(ot_scope *s, ot_tensor *x);
ot_tensor *as_dtype(ot_scope *s, ot_tensor *x, ot_dtype dtype);

/* Each element's row-major position, as an i64. */
ot_tensor *new_positions(ot_scope *s, const layout *shape);

/* Checks the operands, gives scalars their partners' dtype, and checks that it is one of `dtypes`.
 */
bool unify_operands(ot_scope *s, ot_tensor **operands, const char *const *names, int count,
                    uint32_t dtypes);
/* begin_call, then the same for the operand `x`. */
bool begin_unary(ot_scope *s, const char *function, ot_tensor *x, uint32_t dtypes);

/* Broadcasts operands whose dtypes are right. A NULL one, from an earlier failure, gives NULL. */
ot_tensor *apply(ot_scope *s, operation op, ot_tensor *const *operands);
#define APPLY(s, op, ...) apply(s, op, (ot_tensor *[3]){__VA_ARGS__})
