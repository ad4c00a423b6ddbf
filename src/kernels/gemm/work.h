/* A product on its way to a launch, and what its planners share. */
#pragma once

#include "kernels/copy/strided_copy.h"
#include "kernels/gemm/plan.h"
#include "stream.h"

enum { MAX_TEMPORARIES = 6 };

typedef struct {
  stream *stream;
  const gemm_tuning *tuned;
  failure *error;
  product *p;
  block *temporaries[MAX_TEMPORARIES]; /* released when all is launched */
  int temporary_count;
} product_work;

static inline int64_t count_of(const product *p, int group) {
  return group_count(&p->groups[group]);
}

/* A group as one tensor sees it, with its axes merged. */
index_group group_in(const product *p, int group, int tensor);
/* The size of a tensor's innermost stride in a group; UINT64_MAX if that is 0 or missing. */
uint64_t inner_step(const product *p, int group, int tensor);
bool is_k_major(const product *p, int side);
/* As if it were dense. */
int64_t bytes_of(const product *p, int tensor);

/* Points `tensor` at new memory, dense with group `run` innermost, and each run aligned to a chunk.
   The memory has room for `copies` of it. Returns the bytes of one, or 0 on failure. `moved`,
   unless it is NULL, becomes the copy from the old place to the new. */
int64_t relocate(product_work *w, int tensor, int run, int64_t copies, strided_copy *moved);
/* Copies an operand to a dense layout. */
bool repack_operand(product_work *w, int side, bool needs_k_major);
/* Makes the product write unscaled sums to new memory, once for each split, whose stride it sets.
   `finish` becomes the product that adds those up, scales them and writes the result. */
bool divert_result(product_work *w, k_split *split, product *finish);

/* stream_launch, with the product's sizes in the trace. */
bool launch_planned(const product_work *w, const kernel *chosen, int64_t tiles, const void *plan,
                    size_t plan_bytes, const k_split *split);
