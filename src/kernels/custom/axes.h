/* Puts a group of axes in a custom op's plan. */
#pragma once

#include "base/index_group.h"

#include <omptensor/device/custom/op.h>

/* The group has at least one axis. Its first comes to count runs of `length` elements. */
void describe_axes(const index_group *g, int64_t length, ot_custom_axes *axes);
/* Whether a tensor's elements are adjacent along the first axis, in aligned runs of `bytes`. */
bool has_whole_runs(const index_group *g, int tensor, uint64_t address, uint32_t size,
                    uint64_t bytes);
