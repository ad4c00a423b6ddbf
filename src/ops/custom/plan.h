/* What the kinds of custom op share. */
#pragma once

#include "core/checks.h"
#include "ops/common/index_group.h"

#include <omptensor/extend.h>

/* begin_call under the op's name, and checks of the op, which has so many inputs. */
bool begin_custom(ot_scope *s, const char *function, const ot_custom_op *op, int64_t inputs);
/* `x`, or the constant that a scalar becomes; NULL unless it has the dtype of that input. */
ot_tensor *custom_operand(ot_scope *s, const ot_custom_op *op, ot_tensor *x, int input);

/* The group has at least one axis. Its first comes to count runs of `length` elements. */
void describe_axes(const index_group *g, int64_t length, ot_custom_axes *axes);
/* Whether a tensor's elements are adjacent along the first axis, in aligned runs of `bytes`. */
bool has_whole_runs(const index_group *g, int tensor, uint64_t address, uint32_t size,
                    uint64_t bytes);
