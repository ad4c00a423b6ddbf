#include "kernels/fft/passes.h"
#include "kernel_shapes.h"

#include <stdio.h>
#include <stdlib.h>

/* In bytes: the runs that a tile needs across its lines, if it is the only pass and if it is not.
 */
enum { MIN_ONLY_RUN = SECTOR_BYTES, MIN_SPLIT_RUN = 2 * SECTOR_BYTES };
enum { MAX_LINE_PADDING = 17, MIN_TILE_POINTS = 2048, TEAMS_A_MULTIPROCESSOR = 3 };

static const int PRIMES[] = {7, 5, 3, 2};
#define EACH_PRIME(prime) for (const int *(prime) = PRIMES; (prime) < PRIMES + 4; (prime)++)

bool is_smooth(int64_t length) {
  EACH_PRIME (prime)
    while (length % *prime == 0)
      length /= *prime;
  return length == 1;
}

static int64_t tile_bytes(const fft_passes *p) {
  return FFT_TILE_BYTES(p->stream->team_shared_bytes) >> p->convolves;
}

static int64_t longest_line(const fft_passes *p, int64_t run_bytes) {
  return tile_bytes(p) / max_i64(run_bytes, dtype_size(p->dtype)) - MAX_LINE_PADDING;
}

/* Into factors of about one size. False if one is too long. */
static bool split_length(const fft_passes *p, int64_t *lengths) {
  int64_t left = p->length;
  for (int i = 0; i < p->count; i++)
    lengths[i] = 1;
  EACH_PRIME (prime)
    for (; left % *prime == 0; left /= *prime) {
      int shortest = 0;
      for (int i = 1; i < p->count; i++)
        shortest = lengths[i] < lengths[shortest] ? i : shortest;
      if ((lengths[shortest] *= *prime) > longest_line(p, MIN_SPLIT_RUN))
        return false;
    }
  return true;
}

static int descending(const void *a, const void *b) { return *(const int *)b - *(const int *)a; }

/* Twos join fives and threes if that saves a stage, and the others are shared evenly. A line of one
   butterfly would be read a point for each thread. There is always a first stage and a last. */
static int choose_radices(int64_t length, ot_dtype dtype, int *radices) {
  int twos = __builtin_ctzll((uint64_t)length), largest = BUTTERFLY_BYTES / (int)dtype_size(dtype),
      most = __builtin_ctz((unsigned)largest), count = 0, joinable = 0;
  int64_t odd = length >> twos;
  EACH_PRIME (prime)
    for (; odd % *prime == 0; odd /= *prime) {
      radices[count++] = *prime;
      joinable += *prime <= 5 && 2 * *prime <= largest;
    }
  int joined = (twos - 1) % most + 1;
  if (joined <= joinable && length > 10)
    for (int i = count - 1; joined; i--, joined--, twos--)
      radices[i] *= 2;
  int stages = (twos + most - 1) / most;
  stages += stages == 1 && twos > 1 && !count;
  for (int i = 0; i < stages; i++)
    radices[count++] = 1 << (twos + i) / stages;
  while (count < 2)
    radices[count++] = 1;
  qsort(radices, (size_t)count, sizeof *radices, descending);
  return count;
}

/* With the same power of two at both ends. The length is a multiple of 4. */
static int choose_joined_radices(int64_t length, ot_dtype dtype, int *radices) {
  int largest = BUTTERFLY_BYTES / (int)dtype_size(dtype), count = 1,
      end = (int)min_i64(1 << __builtin_ctzll((uint64_t)length) / 2, largest);
  int64_t middle = length / end / end;
  if (middle > 8 && !(largest == 16 && (middle == 10 || middle == 16)))
    count += choose_radices(middle, dtype, radices + 1);
  else if (middle > 1)
    radices[count++] = (int)middle;
  radices[0] = radices[count] = end;
  return count + 1;
}

static int64_t length_of(const fft_plan *plan) {
  return (int64_t)plan->stages[0].radix.value * plan->stages[0].span.value;
}

static void plan_stages(const fft_passes *p, fft_plan *plan, int64_t length) {
  int radices[MAX_FFT_STAGES],
      count = (p->convolves ? choose_joined_radices : choose_radices)(length, p->dtype, radices);
  *plan = (fft_plan){.stage_count = (uint32_t)count};
  uint64_t row = (uint64_t)(length / radices[0]), span = (uint64_t)length, step = 0;
  for (uint32_t i = 0; i < plan->stage_count; i++) {
    uint64_t radix = (uint64_t)radices[i];
    plan->stages[i] = (fft_stage){make_divisor(radix), make_divisor(span / radix),
                                  make_divisor((uint64_t)length / radix), (uint32_t)step};
    span /= radix;
    step = i ? step * radix : 1;
  }
  plan->row_pitch = (uint32_t)row | 1;
  plan->line_pitch = (uint32_t)radices[0] * plan->row_pitch | 1;
}

bool launch_roots(const fft_passes *p, roots_plan *roots) {
  uint64_t count = 0;
  roots->is_double = p->dtype == OT_C128;
  for (root_table *t = roots->tables; t < roots->tables + MAX_ROOT_TABLES; count += t++->count)
    t->address = roots->tables[0].address + count * dtype_size(p->dtype);
  return stream_launch(p->stream, &fft_roots_kernel, ceil_div((int64_t)count, FFT_THREADS), roots,
                       sizeof *roots, NULL, p->error);
}

/* `left` is the length that this pass and the later ones transform. */
static bool make_tables(fft_passes *p, int pass, uint64_t left) {
  fft_plan *plan = &p->plans[pass];
  uint64_t length = (uint64_t)length_of(plan), row = plan->stages[0].span.value, count = 0;
  bool turns = left > length;
  plan->low_bits = (uint32_t)(65 - __builtin_clzll(left)) / 2;
  uint64_t low = (uint64_t)1 << plan->low_bits;
  roots_plan roots = {.tables = {{0, length, length, row, PRODUCTS},
                                 {0, plan->stage_count > 2 ? row : 0, row, 1, MULTIPLES},
                                 {0, turns ? low : 0, left, 1, MULTIPLES},
                                 {0, turns ? (left + low - 1) / low : 0, left, low, MULTIPLES}}};
  for (int i = 0; i < MAX_ROOT_TABLES; i++)
    count += roots.tables[i].count;
  if (!(p->tables[pass] = pool_acquire(p->stream, count * dtype_size(p->dtype), p->error)))
    return false;
  roots.tables[0].address = (uintptr_t)p->tables[pass]->data;
  bool done = launch_roots(p, &roots);
  plan->first_twiddles = roots.tables[0].address;
  plan->later_twiddles = roots.tables[1].address;
  plan->low_turns = turns ? roots.tables[2].address : 0;
  plan->high_turns = roots.tables[3].address;
  return done;
}

bool begin_passes(fft_passes *p, bool in_columns) {
  int64_t lengths[MAX_PASSES] = {p->length}, left = p->length;
  int64_t run_bytes = in_columns ? MIN_ONLY_RUN : 0;
  p->count = 1;
  p->convolves = p->convolves && p->length <= longest_line(p, run_bytes);
  if (p->length > longest_line(p, run_bytes))
    for (p->count = 2; !split_length(p, lengths);)
      p->count++;
  bool done = true;
  for (int i = 0; i < p->count; left /= max_i64(lengths[i++], 1)) {
    plan_stages(p, &p->plans[i], lengths[i]);
    p->tables[i] = NULL;
    done = done && make_tables(p, i, (uint64_t)left);
  }
  return done;
}

void end_passes(fft_passes *p) {
  for (int i = 0; i < p->count; i++)
    pool_release(p->stream, p->tables[i]);
}

/* New memory for whole lines, with the other dims and the order of `like`. NULL on failure. */
static block *new_lines(const fft_passes *p, const view *like, view *lines) {
  *lines = (view){NULL, p->dtype, like->layout};
  layout *l = &lines->layout;
  l->offset = 0;
  l->dims[p->axis] = max_i64(p->length, 2);
  int order[OT_MAX_RANK], rank = order_by_strides(l, like->layout.strides, order);
  l->dims[p->axis] = p->length;
  int64_t count = 1;
  for (int i = 0; i < rank; count *= l->dims[order[i++]])
    l->strides[order[i]] = count;
  block *b = pool_acquire(p->stream, (size_t)count * dtype_size(p->dtype), p->error);
  lines->base = b ? b->data : NULL;
  return b;
}

static int64_t bytes_along(const view *v, int axis) {
  return v->layout.strides[axis] * dtype_size(v->dtype);
}

static fft_side side_of(const fft_passes *p, const fft_operand *x, int64_t step, bool is_read) {
  int64_t stored = min_i64(x->v.layout.dims[p->axis], p->length);
  bool is_real = !is_complex(x->v.dtype);
  return (fft_side){(uintptr_t)first_element(&x->v),
                    bytes_along(&x->v, p->axis),
                    step,
                    stored,
                    x->mirrored,
                    x->factors,
                    stored == p->length && (is_read ? !x->mirrored && !x->factors : !is_real),
                    is_real,
                    x->conjugates,
                    false};
}

static bool has_near_lines(const fft_plan *plan, const fft_side *side, int tensor) {
  return plan->lines.count > 1 &&
         llabs(plan->lines.axes[0].strides[tensor]) < llabs(side->stride * side->step);
}

static uint64_t choose_tile_lines(const fft_passes *p, const fft_plan *plan) {
  int64_t most = min_i64(tile_bytes(p) / dtype_size(p->dtype) / plan->line_pitch, MAX_TILE_LINES);
  int64_t teams = (int64_t)p->stream->tuning.resources.multiprocessors * TEAMS_A_MULTIPROCESSOR;
  int64_t lines = min_i64(
      most,
      max_i64(max_i64(ceil_div(plan->lines.count, teams), MIN_TILE_POINTS / length_of(plan)),
              plan->from.lines_first || plan->to.lines_first ? MIN_ONLY_RUN / dtype_size(p->dtype)
                                                             : 1));
  if (plan->from.lines_first || plan->to.lines_first)
    lines = (int64_t)1 << floor_log2(lines);
  return (uint64_t)min_i64(lines, plan->lines.count);
}

/* Where neighbouring threads take a few lines, each line needs banks for several butterflies. */
static uint32_t spread_lines(const fft_passes *p, const fft_plan *plan) {
  uint32_t size = dtype_size(p->dtype), lines = plan->tile_lines.value,
           apart = BANK_ROW_BYTES / size / lines, pitch = plan->line_pitch;
  if (!(plan->from.lines_first || plan->to.lines_first) || apart < 2)
    return pitch;
  while (pitch % (2 * apart) != apart)
    pitch++;
  return (int64_t)pitch * lines * size <= tile_bytes(p) ? pitch : plan->line_pitch;
}

/* `done` is the length that the earlier passes transformed. */
static bool launch_pass(const fft_passes *p, fft_plan plan, int64_t done, const fft_operand *from,
                        const fft_operand *to, double scale) {
  int64_t length = length_of(&plan), later = p->length / done / length;
  plan.from = side_of(p, from, later * done, true);
  plan.to = side_of(p, to, done, false);
  plan.scale = scale;
  add_group_axis(&plan.lines, done, (int64_t[]){plan.from.stride, plan.to.stride, 0, 1});
  add_group_axis(&plan.lines, later,
                 (int64_t[]){done * plan.from.stride, done * length * plan.to.stride, 1, 0});
  for (int axis = to->v.layout.rank; axis--;)
    if (axis != p->axis)
      add_group_axis(&plan.lines, to->v.layout.dims[axis],
                     (int64_t[]){bytes_along(&from->v, axis), bytes_along(&to->v, axis), 0, 0});
  order_group(&plan.lines, LINE_FROM);
  /* Where only the result is in columns, its lines decide. */
  if (plan.lines.rank &&
      llabs(plan.lines.axes[0].strides[LINE_FROM]) > llabs(plan.from.stride * plan.from.step))
    order_group(&plan.lines, LINE_TO);
  seal_group(&plan.lines);
  plan.from.lines_first = has_near_lines(&plan, &plan.from, LINE_FROM);
  plan.to.lines_first = has_near_lines(&plan, &plan.to, LINE_TO);
  plan.tile_lines = make_divisor(choose_tile_lines(p, &plan));
  plan.line_pitch = spread_lines(p, &plan);
  char detail[64] = "";
  if (wants_detail(p->stream))
    snprintf(detail, sizeof detail, "%u lines of %lld a tile", plan.tile_lines.value,
             (long long)length);
  return stream_launch(p->stream, p->dtype == OT_C64 ? &fft_c64_kernel : &fft_c128_kernel,
                       ceil_div(plan.lines.count, plan.tile_lines.value), &plan, sizeof plan,
                       detail, p->error);
}

/* Whether the passes before the last may write there. The last can work in place. */
static bool can_hold_lines(const fft_passes *p, const fft_operand *from, const fft_operand *to) {
  return is_complex(to->v.dtype) && to->v.layout.dims[p->axis] == p->length &&
         (p->count % 2 || first_element(&from->v) != first_element(&to->v));
}

bool needs_no_room(const fft_passes *p, const fft_operand *from, const fft_operand *to) {
  return p->count == 1 || (p->count == 2 && can_hold_lines(p, from, to));
}

bool run_passes(const fft_passes *p, const fft_operand *from, const fft_operand *to, double scale) {
  fft_operand between[2] = {{.v = to->v}};
  block *blocks[2] = {0};
  bool done = true;
  for (int i = 0; i < 2 && i < p->count - 1 && done; i++)
    if (i || !can_hold_lines(p, from, to))
      done = (blocks[i] = new_lines(p, &to->v, &between[i].v));
  int64_t transformed = 1;
  for (int i = 0; i < p->count && done; transformed *= length_of(&p->plans[i++])) {
    bool is_last = i == p->count - 1;
    const fft_operand *next = is_last ? to : &between[(p->count - i) % 2];
    done = launch_pass(p, p->plans[i], transformed, from, next, is_last ? scale : 1);
    from = next;
  }
  pool_release(p->stream, blocks[0]);
  pool_release(p->stream, blocks[1]);
  return done;
}

bool run_convolution(const fft_passes *p, const fft_operand *from, uint64_t spectrum,
                     const fft_operand *to, double scale) {
  if (p->convolves) {
    fft_plan plan = p->plans[0];
    plan.spectrum = spectrum;
    return launch_pass(p, plan, 1, from, to, scale);
  }
  fft_operand product = {.factors = spectrum, .conjugates = true};
  block *room = new_lines(p, &to->v, &product.v);
  bool done = room && run_passes(p, from, &product, 1) &&
              run_passes(p, &(fft_operand){.v = product.v}, to, scale);
  pool_release(p->stream, room);
  return done;
}
