#include "kernels/gemm/direct.h"
#include "kernel_shapes.h"

enum { MAX_LANES_SHIFT = 5 };

static void gather_results(product *p) {
  for (int group = ROWS; group <= COLUMNS; group++) {
    index_group *g = &p->groups[group];
    for (int i = 0; i < g->rank; i++)
      add_group_axis(&p->groups[BATCH], (int64_t)g->axes[i].size.value, g->axes[i].strides);
    *g = (index_group){0};
  }
  order_group(&p->groups[BATCH], RESULT);
}

/* Lanes share a sum if its terms lie side by side, or if there are too few sums. */
static uint32_t choose_lanes(const gemm_tuning *tuned, const product *p, int64_t results,
                             int64_t k) {
  uint64_t run = (uint64_t)tuned->min_coalesced_run;
  bool is_adjacent = inner_step(p, K_AXES, LEFT) < run &&
                     (!p->addresses[RIGHT] || inner_step(p, K_AXES, RIGHT) < run);
  uint32_t shift = 0;
  while (shift < MAX_LANES_SHIFT && k >> shift >= 8 &&
         (is_adjacent || results < tuned->direct_lanes >> (shift + 2)))
    shift++;
  return shift;
}

bool launch_direct(product_work *w, product *p) {
  w->p = p;
  gather_results(p);
  int64_t results = count_of(p, BATCH), k = count_of(p, K_AXES);
  uint32_t shift = choose_lanes(w->tuned, p, results, k);
  int64_t splits =
      min_i64((w->tuned->direct_lanes >> shift) / results, (k >> shift) / w->tuned->min_lane_k);
  k_split split = {1, k, 0};
  product finish;
  if (splits > 1) {
    split.k = ceil_div(k, splits << shift) << shift;
    split.count = ceil_div(k, split.k);
    if (!divert_result(w, &split, &finish))
      return false;
  }
  direct_plan plan = {.results = make_wide_divisor((uint64_t)results),
                      .lanes_shift = shift,
                      .split = split,
                      .p = *p};
  seal_group(&plan.p.groups[BATCH]);
  seal_group(&plan.p.groups[K_AXES]);
  return launch_planned(w, &direct_product_kernel,
                        ceil_div(results * split.count, DIRECT_THREADS >> shift), &plan,
                        sizeof plan, &split) &&
         (splits <= 1 || launch_direct(w, &finish));
}
