/* Jacobi's method by a team, for symmetric eigenproblems and the SVD. In each round the indices
   meet in disjoint pairs, as in a tournament, so that all 2 x 2 blocks can be rotated at once.
   Plane a becomes diagonal, b collects the rotations of its rows, and c those of its columns. */
#pragma once

#include "kernels/linalg/team_memory.h"

typedef struct {
  uint32_t p, q;
} index_pair;

typedef struct {
  REAL pp, pq, qp, qq;
} block_2x2;

/* What each round would otherwise read from the plan again. */
typedef struct {
  divisor pairs;
  bool is_symmetric, wants_first, wants_second;
} tournament;

#pragma omp begin declare target

OT_INLINE index_pair pair_in_round(uint32_t side, uint32_t round, uint32_t pair) {
  uint32_t last = side - 1, up = round + pair, down = round + last - pair;
  up -= up >= last ? last : 0;
  down = !pair ? last : down >= last ? down - last : down;
  return up < down ? (index_pair){up, down} : (index_pair){down, up};
}

OT_INLINE block_2x2 read_block(plane x, uint32_t matrix, index_pair rows, index_pair columns) {
  return (block_2x2){
      *element_of(x, matrix, rows.p, columns.p), *element_of(x, matrix, rows.p, columns.q),
      *element_of(x, matrix, rows.q, columns.p), *element_of(x, matrix, rows.q, columns.q)};
}

OT_INLINE void write_block(plane x, uint32_t matrix, index_pair rows, index_pair columns,
                           block_2x2 b) {
  *element_of(x, matrix, rows.p, columns.p) = b.pp;
  *element_of(x, matrix, rows.p, columns.q) = b.pq;
  *element_of(x, matrix, rows.q, columns.p) = b.qp;
  *element_of(x, matrix, rows.q, columns.q) = b.qq;
}

OT_INLINE block_2x2 transposed(block_2x2 b) { return (block_2x2){b.pp, b.qp, b.pq, b.qq}; }

OT_INLINE block_2x2 with_columns_rotated(block_2x2 b, const OT_LOCAL REAL *by) {
  rotation r = {by[0], by[1]};
  ot_rotate(r, &b.pp, &b.pq);
  ot_rotate(r, &b.qp, &b.qq);
  return b;
}

/* Scales, and pads with zeros. A matrix that is not finite becomes zeros. */
OT_INLINE void prepare_planes(const team_work *w, bool is_symmetric) {
  EACH_OF_TEAM (line, w->lines) {
    uint32_t matrix = line, i = divmod(&matrix, &w->batch.plan->side);
    bool has_row = i < w->rows && is_sound(w, matrix);
    int exponent = ot_jacobi_exponent(w->memory->largest[matrix]);
    for (uint32_t j = 0; j < w->side; j++) {
      *element_of(w->b, matrix, i, j) = *element_of(w->c, matrix, i, j) = i == j ? 1 : 0;
      if (is_symmetric && j > i)
        continue;
      OT_LOCAL REAL *x = element_of(w->a, matrix, i, j);
      *x = has_row && j < w->columns ? ot_real_shifted(*x, -exponent) : 0;
      if (is_symmetric)
        *element_of(w->a, matrix, j, i) = *x;
    }
  }
  EACH_OF_TEAM (i, 2)
    w->memory->last_busy_sweeps[i] = 0;
  ot_barrier();
}

/* Also finishes the blocks on the diagonal. */
OT_INLINE void choose_rotations(const team_work *w, const tournament *t, uint32_t sweep,
                                uint32_t round) {
  EACH_OF_TEAM (item, w->lines / 2) {
    uint32_t matrix = item;
    index_pair at = pair_in_round(w->side, round, divmod_held(&matrix, &t->pairs));
    block_2x2 b = read_block(w->a, matrix, at, at);
    jacobi_step step = {{0, 0}, {0, 0}, 0, 0};
    if (ot_jacobi_is_needed(b.pp, ot_real_larger(b.pq, b.qp), b.qq)) {
      step = t->is_symmetric ? ot_jacobi_symmetric(b.pp, b.pq, b.qq)
                             : ot_jacobi_general(b.pp, b.pq, b.qp, b.qq);
      write_block(w->a, matrix, at, at, (block_2x2){step.first, 0, 0, step.second});
      w->memory->last_busy_sweeps[sweep % 2] = sweep;
    }
    OT_LOCAL REAL *r = w->memory->rotations[item];
    r[0] = step.of_rows.versine;
    r[1] = step.of_rows.sine;
    r[2] = step.of_columns.versine;
    r[3] = step.of_columns.sine;
  }
  ot_barrier();
}

OT_INLINE void rotate_blocks(const team_work *w, const tournament *t, uint32_t round) {
  EACH_OF_TEAM (item, w->lines / 2 * t->pairs.value) {
    uint32_t of_rows = item, j = divmod_held(&of_rows, &t->pairs);
    uint32_t matrix = of_rows, i = divmod_held(&matrix, &t->pairs);
    index_pair rows = pair_in_round(w->side, round, i), columns = pair_in_round(w->side, round, j);
    const OT_LOCAL REAL *r = w->memory->rotations[of_rows - i + j];
    if (t->wants_first)
      write_block(w->b, matrix, rows, columns,
                  with_columns_rotated(read_block(w->b, matrix, rows, columns), r));
    if (t->wants_second)
      write_block(w->c, matrix, rows, columns,
                  with_columns_rotated(read_block(w->c, matrix, rows, columns), r + 2));
    if (i == j || (t->is_symmetric && i > j))
      continue;
    block_2x2 b = with_columns_rotated(read_block(w->a, matrix, rows, columns), r + 2);
    b = with_columns_rotated(transposed(b), w->memory->rotations[of_rows]);
    write_block(w->a, matrix, rows, columns, transposed(b));
    if (t->is_symmetric)
      write_block(w->a, matrix, columns, rows, b);
  }
  ot_barrier();
}

OT_INLINE REAL sorting_key(const team_work *w, bool is_symmetric, uint32_t matrix, uint32_t i) {
  REAL x = *element_of(w->a, matrix, i, i);
  return is_symmetric ? x : -ot_real_abs(x);
}

/* Leaves in `rows` which column belongs in each place, and in `by_row` its sign. */
OT_INLINE void sort_values(const team_work *w, bool is_symmetric) {
  EACH_OF_TEAM (line, w->lines) {
    uint32_t matrix = line, i = divmod(&matrix, &w->batch.plan->side), place = line;
    REAL key = sorting_key(w, is_symmetric, matrix, i), x = *element_of(w->a, matrix, i, i);
    if (i < w->columns) {
      place = line - i;
      for (uint32_t j = 0; j < w->columns; j++) {
        REAL other = sorting_key(w, is_symmetric, matrix, j);
        place += other < key || (other == key && j < i);
      }
    }
    REAL value =
        ot_real_shifted(is_symmetric ? x : -key, ot_jacobi_exponent(w->memory->largest[matrix]));
    w->memory->rows[place] = (uint8_t)i;
    w->memory->by_row[place] = !is_symmetric && x < 0 ? -1 : 1;
    w->memory->values[place] = ot_real_or_nan(is_sound(w, matrix), value);
  }
  ot_barrier();
}

/* A thread for each row moves b to a, and c to b. */
OT_INLINE void sort_vectors(const team_work *w) {
  EACH_OF_TEAM (line, w->lines) {
    uint32_t matrix = line, i = divmod(&matrix, &w->batch.plan->side);
    bool is_valid = is_sound(w, matrix);
    for (uint32_t j = 0; j < w->side; j++)
      *element_of(w->a, matrix, i, j) =
          ot_real_or_nan(is_valid, *element_of(w->b, matrix, i, w->memory->rows[line - i + j]) *
                                       w->memory->by_row[line - i + j]);
    for (uint32_t j = 0; j < w->side; j++)
      *element_of(w->b, matrix, i, j) =
          ot_real_or_nan(is_valid, *element_of(w->c, matrix, i, w->memory->rows[line - i + j]));
  }
}

/* Sweeps mark two words in turn, so that the next does not disturb a thread that still reads. */
OT_INLINE void diagonalise(const team_work *w, bool is_symmetric) {
  find_largest(w, is_symmetric);
  prepare_planes(w, is_symmetric);
  const OT_CONSTANT matrix_plan *plan = w->batch.plan;
  const tournament t = {hold_divisor(&plan->pairs), is_symmetric, plan->tensors[FIRST].address,
                        plan->tensors[SECOND].address};
  for (uint32_t sweep = 1; sweep <= OT_MAX_SWEEPS; sweep++) {
    for (uint32_t round = 0; round < w->side - 1; round++) {
      choose_rotations(w, &t, sweep, round);
      rotate_blocks(w, &t, round);
    }
    if (w->memory->last_busy_sweeps[sweep % 2] != sweep)
      break;
  }
  sort_values(w, is_symmetric);
  sort_vectors(w);
}

#pragma omp end declare target
