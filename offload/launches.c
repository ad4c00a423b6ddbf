/* A stream's launches: each is counted, traced, added to any tape, and given to the device. */
#include "backend.h"
#include "card.h"
#include "compiler/protocol.h"
#include "cpu/float_mode.h"
#include "cpu/host_teams.h"
#include "omptarget.h"
#include "tape.h"

/* AMD counts a grid's threads in 32 bits, and libomptarget assumes teams of 1,024. */
enum { MAX_TEAMS = (1 << 22) - 1, MAX_CUSTOM_ITEMS = 1 << 29 };

typedef struct {
  char text[16];
} size_text;

static size_text format_size(int64_t bytes) {
  static const char *const units[] = {"B", "kB", "MB", "GB", "TB"};
  double size = (double)bytes;
  int unit = 0;
  for (; size >= 999.5 && unit < 4; unit++)
    size /= 1000;
  size_text result;
  snprintf(result.text, sizeof result.text, "%.3g %s", size, units[unit]);
  return result;
}

enum { TILE_WORK = 16 << 10 }; /* in bytes, for a kernel that computes more than it moves */

void announce_launch(stream *s, const char *name, int64_t tiles, const char *detail,
                     bool opens_range) {
  traffic *t = &s->traffic;
  __auto_type state = t->state;
  t->state = state == UNTOLD ? TOLD : state;
  s->counts.all++;
  s->counts.bytes += state == UNTOLD ? t->read + t->written : 0;
  s->backlog +=
      (double)(tiles * TILE_WORK) + (state == UNTOLD ? (double)(t->read + t->written) : 0);
  if (!wants_detail(s))
    return;
  char moves[sizeof t->stores + 64] = "", line[2048];
  if (state == UNTOLD)
    snprintf(moves, sizeof moves, ", reads %s, writes %s%s%s", format_size(t->read).text,
             format_size(t->written).text, *t->stores ? " for " : "", t->stores);
  snprintf(line, sizeof line, "%s, %lld tiles%s%s%s", name, (long long)tiles,
           state == TOLD ? ", goes on with that" : moves, detail ? ": " : "", detail ? detail : "");
  if (s->trace)
    s->trace(s->trace_context, line);
  if (opens_range && s->ranges)
    s->ranges->push(line);
}

void stream_run_on_host(stream *s, const char *name, host_function *function, int64_t tiles,
                        const void *plan, size_t plan_bytes, const char *detail) {
  if (s->tape)
    add_to_tape(s, (tape_entry){.name = name, .function = function, .tiles = tiles}, plan,
                plan_bytes);
  announce_launch(s, name, tiles, detail, false);
  function(plan);
}

static void begin_launch(stream *s, const char *name, int64_t tiles, const char *detail) {
  announce_launch(s, name, tiles, detail, true);
}

static void end_launch(stream *s, block *own_copy) {
  if (s->ranges)
    s->ranges->pop();
  pool_release(s, own_copy);
}

/* NULL on failure. A long plan takes a block, which the caller releases. */
static const void *place_plan(stream *s, const void *plan, size_t bytes, block **own_copy,
                              failure *error) {
  if (!s->is_gpu)
    return plan;
  if (bytes <= MAX_CACHED_PLAN)
    return plan_on_device(s, plan, bytes, error);
  if (!(*own_copy = pool_acquire(s, bytes, error)))
    return NULL;
  s->backend->upload(s, (*own_copy)->data, plan, bytes);
  return (*own_copy)->data;
}

static bool fit_a_launch(int64_t tiles, failure *error) {
  return tiles <= UINT32_MAX ||
         fail(error, OT_BAD_ARGUMENT, "the work has %lld tiles, above the limit of 2^32",
              (long long)tiles);
}

/* Of the tiles that are left, those that one launch takes. */
static int next_teams(const stream *s, int64_t left) {
  int most = s->is_gpu ? MAX_TEAMS : host_max_teams;
  return left < most ? (int)left : most;
}

void submit_prebuilt(stream *s, const kernel *k, int64_t tiles, const void *device_plan) {
  for (int64_t first = 0; first < tiles && s->lost.status == OT_OK; first += next_teams(s, tiles))
    enter_region(s, k, device_plan, (uint32_t)first, next_teams(s, tiles - first));
}

void submit_loaded(stream *s, const loaded_kernel *k, int64_t tiles, const void *argument) {
  for (int64_t first = 0; first < tiles && s->lost.status == OT_OK; first += next_teams(s, tiles))
    s->backend->loader->launch(s, k, argument, (uint32_t)first, next_teams(s, tiles - first));
}

bool stream_launch(stream *s, const kernel *k, int64_t tiles, const void *plan, size_t plan_bytes,
                   const char *detail, failure *error) {
  if (!tiles || !stream_is_healthy(s, error))
    return stream_is_healthy(s, error);
  block *own_copy = NULL;
  const void *on_device =
      fit_a_launch(tiles, error) ? place_plan(s, plan, plan_bytes, &own_copy, error) : NULL;
  if (!on_device)
    return false;
  if (s->tape)
    add_to_tape(s, (tape_entry){.name = k->name, .prebuilt = *k, .tiles = tiles}, plan, plan_bytes);
  begin_launch(s, k->name, tiles, detail);
  submit_prebuilt(s, k, tiles, on_device);
  end_launch(s, own_copy);
  return stream_is_healthy(s, error);
}

bool stream_launch_loaded(stream *s, const char *name, const loaded_kernel *k, int64_t tiles,
                          const void *plan, const char *detail, failure *error) {
  if (!tiles || !stream_is_healthy(s, error))
    return stream_is_healthy(s, error);
  if (!fit_a_launch(tiles, error))
    return false;
  block *own_copy = NULL;
  const void *on_device;
  if (s->is_gpu && k->plan_bytes > MAX_PLAN_BY_VALUE) {
    if (!(on_device = place_plan(s, plan, k->plan_bytes, &own_copy, error)))
      return false;
    plan = (const void *)&on_device;
  }
  s->counts.specialised++;
  begin_launch(s, name, tiles, detail);
  submit_loaded(s, k, tiles, plan);
  end_launch(s, own_copy);
  return stream_is_healthy(s, error);
}

static bool fail_as_not_offloaded(const ot_custom_op *op, failure *error) {
  return fail(error, OT_NO_DEVICE,
              "%s was not compiled for a GPU; build its file with omptensor::offload", op->name);
}

bool stream_launch_custom(stream *s, const ot_custom_op *op, int64_t items,
                          const ot_custom_plan *plan, size_t plan_bytes, failure *error) {
  if (s->card && !has_omptarget())
    return fail_as_not_offloaded(op, error);
  int device = s->card ? find_omp_device(s->card, error) : -1;
  block *own_copy = NULL;
  if (s->tape)
    add_to_tape(s, (tape_entry){.name = "custom", .custom = *op, .tiles = items}, plan, plan_bytes);
  if ((s->card && device < 0) || !stream_is_healthy(s, error) ||
      !(plan = place_plan(s, plan, plan_bytes, &own_copy, error)))
    return false;
  begin_launch(s, "custom", items, op->name);
  bool done = stream_wait(s, error);
  /* libomptarget leaves its card current. */
  int entered = s->card ? enter_card(s->card) : 0;
  int floats = enter_callers_floats();
  for (int64_t first = 0; first < items && done; first += MAX_CUSTOM_ITEMS) {
    int32_t count = (int32_t)(items - first < MAX_CUSTOM_ITEMS ? items - first : MAX_CUSTOM_ITEMS);
    done = op->launch(plan, first, count, device) || fail_as_not_offloaded(op, error);
  }
  leave_callers_floats(floats);
  if (s->card)
    leave_card(s->card, entered);
  end_launch(s, own_copy);
  return done;
}
