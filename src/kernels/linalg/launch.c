#include "kernels/linalg/launch.h"

static uint32_t rows_of(const view *v) { return (uint32_t)v->layout.dims[v->layout.rank - 2]; }
static int64_t columns_of(const view *v) { return v->layout.dims[v->layout.rank - 1]; }

static int64_t stride_of(const view *v, int axis) {
  return v->base ? v->layout.strides[axis] * dtype_size(v->dtype) : 0;
}

static bool fits_a_thread(matrix_op op, const view *a) {
  return op != QR && op != DET_IN_PARTS && rows_of(a) >= 2 && rows_of(a) <= MAX_THREAD_SIDE;
}

/* Odd slots and pitches spread the threads over the banks of shared memory. Jacobi's method has
   three planes. For the others the second lies beside the first, and the third is one more row. */
static void lay_out_planes(matrix_plan *plan, bool by_thread) {
  bool is_jacobi = plan->op <= SVD && !by_thread;
  uint32_t side = (uint32_t)max_i64(plan->rows, plan->columns) + (is_jacobi ? plan->rows % 2 : 0);
  plan->side = make_divisor(side);
  plan->pairs = make_divisor(side / 2);
  plan->system_columns = make_divisor(side + plan->right_sides);
  plan->cleared_columns = make_divisor(side + plan->right_sides - 1);
  plan->pitch = by_thread ? side : (is_jacobi ? side : plan->columns + plan->right_sides) | 1;
  plan->slot = (by_thread || is_jacobi ? side : plan->rows + 1) * plan->pitch | 1;
  plan->second_plane = is_jacobi ? TEAM_ELEMENTS / 3 : plan->columns;
  plan->third_plane = is_jacobi ? 2 * plan->second_plane : plan->rows * plan->pitch;
  plan->team_matrices = by_thread ? MATRIX_THREADS
                                  : min_u32(TEAM_ELEMENTS / (is_jacobi ? 3 : 1) / plan->slot,
                                            TEAM_ROWS / plan->side.value);
  while (plan->team_matrices * plan->system_columns.value << plan->phase_shift <=
         MATRIX_THREADS / 2)
    plan->phase_shift++;
}

static bool is_one_run(const matrix_plan *plan, int tensor, int64_t size) {
  const matrix_tensor *t = &plan->tensors[tensor];
  int64_t columns = t->columns.value, elements = t->elements.value;
  return (columns == 1 || t->column_stride == size) &&
         (columns == elements || t->row_stride == columns * size) && plan->batch.rank == 1 &&
         plan->batch.axes[0].strides[tensor] == elements * size;
}

/* The right-hand sides from `first` on, in so many blocks of `width`, which join the batch. */
typedef struct {
  int64_t first, blocks, width;
} side_blocks;

static bool launch_blocks(stream *s, matrix_op op, const view *tensors, side_blocks sides,
                          failure *error) {
  const view *a = &tensors[MATRIX];
  int rank = a->layout.rank;
  matrix_plan plan = {.op = op,
                      .rows = rows_of(a),
                      .columns = (uint32_t)columns_of(a),
                      .right_sides = (uint32_t)sides.width};
  int64_t strides[GROUP_TENSORS] = {0};
  for (int t = 0; t < MATRIX_TENSORS; t++) {
    const view *v = &tensors[t];
    if (!v->base || !element_count(&v->layout))
      continue;
    bool is_cut = op == SOLVE && t != MATRIX;
    int64_t columns = is_cut ? sides.width : columns_of(v), step = stride_of(v, rank - 1);
    plan.tensors[t] =
        (matrix_tensor){(uintptr_t)first_element(v) + (uint64_t)(is_cut ? sides.first * step : 0),
                        stride_of(v, rank - 2),
                        step,
                        make_divisor(rows_of(v) * (uint64_t)columns),
                        make_divisor((uint64_t)columns),
                        false};
    strides[t] = is_cut ? sides.width * step : 0;
  }
  add_group_axis(&plan.batch, sides.blocks, strides);
  for (int axis = rank - 2; axis--;) {
    for (int t = 0; t < MATRIX_TENSORS; t++)
      strides[t] = stride_of(&tensors[t], axis);
    add_group_axis(&plan.batch, a->layout.dims[axis], strides);
  }
  seal_group(&plan.batch);
  for (int t = 0; t < MATRIX_TENSORS; t++)
    plan.tensors[t].is_dense = is_one_run(&plan, t, dtype_size(a->dtype));
  lay_out_planes(&plan, fits_a_thread(op, a));
  static const kernel *const kernels[2][2] = {
      {&team_matrices_f32_kernel, &team_matrices_f64_kernel},
      {&thread_matrices_f32_kernel, &thread_matrices_f64_kernel}};
  return stream_launch(s, kernels[fits_a_thread(op, a)][a->dtype == OT_F64],
                       ceil_div(plan.batch.count, plan.team_matrices), &plan, sizeof plan, NULL,
                       error);
}

bool launch_matrices(stream *s, matrix_op op, const view *tensors, failure *error) {
  const view *a = &tensors[MATRIX];
  if (op != SOLVE)
    return launch_blocks(
        s, op, tensors,
        (side_blocks){0, 1, op != SVD && tensors[SECOND].base ? columns_of(&tensors[SECOND]) : 0},
        error);
  int64_t count = columns_of(&tensors[EXTRA]);
  int64_t width = fits_a_thread(op, a) ? rows_of(a) : OT_MAX_MATRIX_SIDE, rest = count % width;
  return (count < width ||
          launch_blocks(s, op, tensors, (side_blocks){0, count / width, width}, error)) &&
         (!rest || launch_blocks(s, op, tensors, (side_blocks){count - rest, 1, rest}, error));
}
