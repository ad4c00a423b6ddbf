#include "kernels/sort/sort.h"

#include <math.h>

/* A strip's counts have 32 bits. */
enum { MAX_STRIP_TILES = 1 << 19, MAX_SEARCH_TURNS = 16 };

static key_order order_of(ot_dtype t, bool descends) {
  uint64_t size = dtype_size(t), all = UINT64_MAX >> (64 - 8 * size);
  return (key_order){is_signed(t) || is_floating(t) ? all / 2 + 1 : 0,
                     is_floating(t) ? round_f64(t, INFINITY).low & all : 0, descends ? all : 0,
                     size};
}

static const sort_kernels *kernels_for(ot_dtype t) {
  return dtype_size(t) == 8 ? &sort_64_kernels : &sort_32_kernels;
}

static radix_plan plan_radix(const stream *s, const sort_work *w, const sort_plan *sort) {
  int64_t tiles = ceil_div(w->length, SORT_TILE),
          strip_tiles = min_i64(ceil_div(tiles, ceil_div(s->tuning.index.sort_teams, w->lines)),
                                MAX_STRIP_TILES),
          strips = ceil_div(tiles, strip_tiles);
  uint32_t passes = dtype_size(w->dtype);
  /* The lowest key is rounded down to a whole digit, which may add a bit. */
  if (w->range_bits)
    passes = min_u32(passes, (uint32_t)max_i64(w->range_bits, DIGIT_BITS) / DIGIT_BITS + 1);
  return (radix_plan){.sort = *sort,
                      .carried_size =
                          w->from.payload || w->length > UINT32_MAX ? w->payload_size : 4,
                      .passes = passes,
                      .groups = (uint32_t)ceil_div(strips, GROUP_STRIPS),
                      .strips = make_divisor((uint64_t)strips),
                      .tiles = make_divisor((uint64_t)tiles),
                      .strip_tiles = make_divisor((uint64_t)strip_tiles)};
}

enum { TABLES, SPARE_KEYS, SPARE_PAYLOAD, OTHER_KEYS, SORT_BLOCKS };

/* The results' own memory is one of the two buffers. */
static bool run_passes(stream *s, const sort_work *w, radix_plan plan, block **blocks,
                       failure *error) {
  enum { RANGE_WORDS = 2 };
  size_t count = (size_t)(w->lines * w->length), size = dtype_size(w->dtype),
         teams = (size_t)w->lines * plan.strips.value, tiles = (size_t)w->lines * plan.tiles.value,
         pass_words = plan.groups > 1 ? (size_t)w->lines * plan.groups * DIGITS : 0,
         cleared = RANGE_WORDS + plan.passes * pass_words;
  const size_t bytes[SORT_BLOCKS] = {
      8 * cleared + (4 * teams + (tiles > teams ? 8 * teams + 4 * tiles : 0)) * DIGITS,
      plan.passes > 1 ? count * size : 0,
      plan.passes > 1 && w->to.payload ? count * plan.carried_size : 0,
      plan.passes > 2 && !w->to.keys ? count * size : 0};
  uint64_t addresses[SORT_BLOCKS] = {0};
  for (int i = 0; i < SORT_BLOCKS; i++) {
    if (bytes[i] && !(blocks[i] = pool_acquire(s, bytes[i], error)))
      return false;
    addresses[i] = bytes[i] ? (uintptr_t)blocks[i]->data : 0;
  }
  plan.buffers[0] = (sort_arrays){w->to.keys ? w->to.keys : addresses[OTHER_KEYS], w->to.payload};
  plan.buffers[1] = (sort_arrays){addresses[SPARE_KEYS], addresses[SPARE_PAYLOAD]};
  plan.range = addresses[TABLES];
  plan.counts = plan.range + 8 * cleared;
  if (tiles > teams) {
    plan.strip_places = plan.counts + 4 * teams * DIGITS;
    plan.tile_counts = plan.strip_places + 8 * teams * DIGITS;
  }
  plan.clears_words = (uint32_t)cleared;
  const sort_kernels *k = kernels_for(w->dtype);
  bool done = stream_launch(s, &k->count_digits, ceil_div((int64_t)cleared, DIGITS), &plan,
                            sizeof plan, "clears the counts", error);
  for (plan.clears_words = 0; plan.pass < plan.passes && done; plan.pass++) {
    plan.group_counts = plan.range + 8 * (RANGE_WORDS + plan.pass * pass_words);
    done = stream_launch(s, &k->count_digits, (int64_t)teams, &plan, sizeof plan, NULL, error) &&
           (tiles == teams ||
            stream_launch(s, &k->place_strips, (int64_t)teams, &plan, sizeof plan, NULL, error)) &&
           stream_launch(s, &k->distribute, (int64_t)tiles, &plan, sizeof plan, NULL, error);
  }
  return done;
}

bool launch_sort(stream *s, const sort_work *w, failure *error) {
  sort_plan plan = {order_of(w->dtype, w->descends),
                    w->from,
                    w->to,
                    w->payload_size,
                    0,
                    w->lines,
                    w->length,
                    w->kept};
  if (w->length <= SORT_TILE) {
    while (1 << plan.pitch_bits < w->length)
      plan.pitch_bits++;
    return stream_launch(s, &kernels_for(w->dtype)->in_tiles,
                         ceil_div(w->lines, SORT_TILE >> plan.pitch_bits), &plan, sizeof plan, NULL,
                         error);
  }
  block *blocks[SORT_BLOCKS] = {0};
  bool done = run_passes(s, w, plan_radix(s, w, &plan), blocks, error);
  for (int i = 0; i < SORT_BLOCKS; i++)
    pool_release(s, blocks[i]);
  return done;
}

bool launch_search(stream *s, const view *sorted, const view *values, bool is_right, void *places,
                   failure *error) {
  int64_t length = element_count(&sorted->layout), count = element_count(&values->layout),
          turn = (int64_t)SORT_THREADS * SEARCHES_IN_FLIGHT,
          tile =
              turn * min_i64(ceil_div(count, turn * s->tuning.index.sort_teams), MAX_SEARCH_TURNS);
  search_plan plan = {order_of(sorted->dtype, false),
                      (uintptr_t)first_element(sorted),
                      (uintptr_t)first_element(values),
                      (uintptr_t)places,
                      length,
                      count,
                      max_i64(ceil_div(length, min_i64(count, SEARCH_SAMPLES)), 1),
                      (uint32_t)tile,
                      is_right};
  return stream_launch(s, &kernels_for(sorted->dtype)->search, ceil_div(count, tile), &plan,
                       sizeof plan, NULL, error);
}
