#include "transfer.h"

#include <stdlib.h>
#include <string.h>

static bool is_direct(const mpi_call *c) { return ot_mpi_is_direct(ot_scope_queue(c->s)); }

buffer omptensor_stage(const mpi_call *c, int stage, ot_dtype dtype, int64_t count) {
  count = greater(count, 1);
  if (is_direct(c)) {
    ot_tensor *x = ot_empty(c->s, dtype, &count, 1);
    return (buffer){x, ot_data(c->s, x, OT_WRITE)};
  }
  if (!is_well(c))
    return (buffer){0};
  pinned_buffers *kept = c->pinned;
  const char *device = ot_queue_device_name(ot_scope_queue(c->s));
  if (strncmp(kept->device, device, sizeof kept->device - 1) != 0)
    omptensor_release_pinned(kept);
  strncpy(kept->device, device, sizeof kept->device - 1);
  int64_t bytes = count * ot_dtype_size(dtype);
  if (kept->bytes[stage] < bytes) {
    ot_pinned_release(kept->data[stage]);
    kept->data[stage] = ot_pinned_allocate(c->s, (size_t)bytes);
    kept->bytes[stage] = kept->data[stage] ? bytes : 0;
  }
  return (buffer){ot_wrap(c->s, kept->data[stage], dtype, &count, 1, NULL), kept->data[stage]};
}

void omptensor_hand_over(ot_scope *s, const buffer *b) {
  if (b->tensor)
    ot_data(s, b->tensor, OT_WRITE);
}

ot_tensor *omptensor_flatten(ot_scope *s, ot_tensor *x) {
  x = ot_reshape(s, x, OT_LIST(ot_size(x)));
  return ot_size(x) > 1 && ot_stride(x, 0) != 1 ? ot_copy(s, x) : x;
}

ot_tensor *omptensor_span_of(ot_scope *s, ot_tensor *flat, span range) {
  return ot_slice(s, flat, 0, range.first, range.first + range.count, 1);
}

void omptensor_prepare(transfer *t) {
  const mpi_call *c = t->call;
  t->is_in_place = t->spans == 1 && is_direct(c);
  t->lists = omptensor_allocate(c, 2 * (int64_t)t->spans, sizeof(span));
  t->views = (ot_tensor **)omptensor_allocate(c, 2 * (int64_t)t->spans, sizeof(ot_tensor *));
  ot_tensor *ends[] = {t->from, t->to};
  for (int end = 0; end < 2; end++) {
    buffer *stages = end ? t->incoming : t->outgoing;
    char *data = ends[end] ? ot_data(c->s, ends[end], end ? OT_WRITE : 0) : NULL;
    for (int i = 0; ends[end] && i < lesser(t->rounds, 2); i++)
      stages[i] = t->is_in_place ? (buffer){NULL, data}
                                 : omptensor_stage(c, 2 * end + i, ot_dtype_of(ends[end]),
                                                   lesser(t->most, ot_size(ends[end])));
  }
}

static void plan_round(const transfer *t, int64_t round) {
  memset(t->lists, 0, 2 * (size_t)t->spans * sizeof(span));
  t->plan(t, round, t->lists, t->lists + t->spans);
}

/* Launches the copy between a tensor and the round's buffer. */
static void copy_round(const transfer *t, int64_t round, bool is_incoming) {
  ot_tensor *flat = is_incoming ? t->to : t->from, **own = t->views, **staged = own + t->spans;
  if (!flat || round >= t->rounds)
    return;
  ot_tensor *stage = (is_incoming ? t->incoming : t->outgoing)[round % 2].tensor;
  ot_scope *s = ot_scope_open_in(t->call->s);
  plan_round(t, round);
  const span *list = t->lists + (is_incoming ? t->spans : 0);
  for (int64_t i = 0, at = 0; i < t->spans; at += list[i++].count) {
    own[i] = omptensor_span_of(s, flat, list[i]);
    staged[i] = omptensor_span_of(s, stage, (span){at, list[i].count});
  }
  ot_assign_all(s, is_incoming ? own : staged, is_incoming ? staged : own, t->spans);
  ot_scope_close(s);
}

static char *address_of(const transfer *t, char *data, span range) {
  return data && range.count ? data + range.first * t->size : data;
}

void omptensor_run(const transfer *t) {
  const mpi_call *c = t->call;
  if (t->is_in_place) {
    for (int64_t round = 0; round < t->rounds; round++) {
      plan_round(t, round);
      omptensor_check_code(c, t->move(t, round, address_of(t, t->outgoing->data, t->lists[0]),
                                      address_of(t, t->incoming->data, t->lists[1])));
    }
    return;
  }
  copy_round(t, 0, false);
  omptensor_hand_over(c->s, t->outgoing);
  for (int64_t round = 0; round < t->rounds; round++) {
    copy_round(t, round + 1, false);
    omptensor_check_code(
        c, t->move(t, round, t->outgoing[round % 2].data, t->incoming[round % 2].data));
    omptensor_hand_over(c->s, &t->outgoing[(round + 1) % 2]);
    omptensor_hand_over(c->s, &t->incoming[(round + 1) % 2]);
    copy_round(t, round, true);
  }
}

void omptensor_end_transfer(transfer *t) {
  free(t->lists);
  free((void *)t->views);
}

void omptensor_transfer(transfer *t) {
  omptensor_prepare(t);
  if (omptensor_agree(t->call))
    omptensor_run(t);
  omptensor_end_transfer(t);
}

transfer omptensor_in_windows(const mpi_call *c, ot_dtype dtype, int64_t count) {
  int64_t size = greater(ot_dtype_size(dtype), 1), most = WINDOW_BYTES / size;
  return (transfer){.call = c,
                    .size = size,
                    .rounds = count / most + (count % most > 0),
                    .most = most,
                    .spans = 1};
}

span omptensor_overlap(const transfer *t, int64_t round, span range) {
  int64_t start = round * t->most, first = greater(range.first, start);
  int64_t count = lesser(range.first + range.count, start + t->most) - first;
  return count > 0 ? (span){first, count} : (span){start, 0};
}

void omptensor_plan_whole(const transfer *t, int64_t round, span *out, span *in) {
  *out = *in = omptensor_overlap(t, round, (span){0, ot_size(t->from ? t->from : t->to)});
}

int omptensor_bytes_of_whole(const transfer *t, int64_t round) {
  span out, in;
  omptensor_plan_whole(t, round, &out, &in);
  return (int)(out.count * t->size);
}
