#include "graph/deferred_error.h"
#include "graph/node.h"

static void mark(storage *st, uint64_t slots, const index_fault *fault) {
  deferred_errors *d = &st->deferred;
  d->slots |= slots;
  if (!d->fault.op)
    d->fault = *fault;
  if (d->link || (!d->slots && !d->fault.op))
    return;
  d->link = &st->queue->errors.marked;
  if ((d->next = *d->link))
    d->next->deferred.link = &d->next;
  *d->link = st;
}

void clear_deferred_errors(storage *st) {
  deferred_errors *d = &st->deferred;
  if (!d->link)
    return;
  if ((*d->link = d->next))
    d->next->deferred.link = d->link;
  *d = (deferred_errors){0};
}

static void collect(storage *heir, storage *source, uint64_t stamp) {
  if (source->visit == stamp)
    return;
  source->visit = stamp;
  mark(heir, source->deferred.slots, &source->deferred.fault);
  for (int64_t i = 0; source->producer && i < source->producer->input_count; i++)
    collect(heir, source->producer->inputs[i]->storage, stamp);
}

void inherit_deferred_errors(storage *heir, storage *source) {
  if (heir->queue->errors.marked)
    collect(heir, source, ++heir->queue->visit);
}

static bool settle(ot_queue *q, failure *error) {
  error_slots *errors = &q->errors;
  uint64_t words[ERROR_SLOTS], faulty = 0;
  if (!errors->words)
    return true;
  if (!stream_download(&q->stream, words, errors->words->data, sizeof words, error))
    return false;
  for (int slot = 0; slot < ERROR_SLOTS; slot++)
    if (words[slot]) {
      errors->slots[slot].index = words[slot];
      faulty |= (uint64_t)1 << slot;
    }
  for (storage *st = errors->marked, *next; st; st = next) {
    next = st->deferred.next;
    if (st->deferred.slots & faulty)
      mark(st, 0, &errors->slots[__builtin_ctzll(st->deferred.slots & faulty)]);
    st->deferred.slots = 0;
    if (!st->deferred.fault.op)
      clear_deferred_errors(st);
  }
  errors->unread = 0;
  errors->unreported |= faulty;
  pool_release(&q->stream, errors->words);
  errors->words = NULL;
  return true;
}

uint64_t defer_error(storage *result, const index_fault *kind, failure *error) {
  static const uint64_t zeros[ERROR_SLOTS];
  stream *s = &result->queue->stream;
  error_slots *errors = &result->queue->errors;
  if (!~(errors->unread | errors->unreported) && !settle(result->queue, error))
    return 0;
  /* A wait reports only the first. */
  if (!~errors->unreported)
    errors->unreported = 1;
  if (!errors->words && (!(errors->words = pool_acquire(s, sizeof zeros, error)) ||
                         !stream_upload(s, errors->words->data, zeros, sizeof zeros, error)))
    return 0;
  int slot = __builtin_ctzll(~(errors->unread | errors->unreported));
  errors->unread |= (uint64_t)1 << slot;
  errors->slots[slot] = *kind;
  errors->slots[slot].serial = ++errors->serial;
  mark(result, (uint64_t)1 << slot, &(index_fault){0});
  return (uintptr_t)((uint64_t *)errors->words->data + slot);
}

static bool report(const index_fault *fault, failure *error) {
  bool is_negative = fault->is_signed && (int64_t)fault->index < 0;
  return fail(error, OT_BAD_ARGUMENT, "%s was given index %s%llu, outside axis %d of size %lld",
              fault->op, is_negative ? "-" : "",
              (unsigned long long)(is_negative ? -fault->index : fault->index), fault->axis,
              (long long)fault->dim);
}

bool check_faults(storage *st, failure *error) {
  if (st->deferred.slots && !settle(st->queue, error))
    return false;
  if (!st->deferred.fault.op)
    return true;
  error_slots *errors = &st->queue->errors;
  for (int slot = 0; slot < ERROR_SLOTS; slot++)
    if (errors->slots[slot].serial == st->deferred.fault.serial)
      errors->unreported &= ~((uint64_t)1 << slot);
  return report(&st->deferred.fault, error);
}

bool report_faults(ot_queue *q, failure *error) {
  if (!settle(q, error))
    return false;
  uint64_t unreported = q->errors.unreported;
  q->errors.unreported = 0;
  return !unreported || report(&q->errors.slots[__builtin_ctzll(unreported)], error);
}
