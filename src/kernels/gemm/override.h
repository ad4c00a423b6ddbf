/* A vendor's own kernel for some products, where its instructions need a loop of their own. It
   takes the portable kernel's plan and ends in its epilogue. offload/ defines it. */
#pragma once

#include "kernel_shapes.h"
#include "kernels/gemm/work.h"

#include <omptensor/offload/matrix.h>

typedef struct {
  /* Splits and reorders axes, where that lets it read an operand. */
  void (*arrange)(product *p);
  /* Whether it can read an operand as that is laid out. */
  bool (*can_read)(const product *p, int side);
  bool needs_k_major;
  const tile_cost *tiles;
  bool (*launch)(const product_work *w, ot_mma_type type, const tiled_plan *plan);
} gemm_override;

/* One that the dtype and the sizes suit, whatever the layouts. NULL if the stream's device has
   none, or may not use it. */
const gemm_override *find_gemm_override(const stream *s, const product *p, bool allows_tf32);
