#include "graph/deferred_error.h"
#include "graph/recording.h"

static void mark(ot_queue *q, deferred_errors *d, uint64_t slots, const index_fault *fault) {
  d->slots |= slots;
  if (!d->fault.op)
    d->fault = *fault;
  if (d->link || (!d->slots && !d->fault.op))
    return;
  d->link = &q->errors.marked;
  if ((d->next = *d->link))
    d->next->link = &d->next;
  *d->link = d;
}

void clear_deferred_errors(deferred_errors *d) {
  if (!d->link)
    return;
  if ((*d->link = d->next))
    d->next->link = d->link;
  *d = (deferred_errors){0};
}

void inherit_deferred_errors(ot_queue *q, deferred_errors *heir, const deferred_errors *source) {
  if (source->link)
    mark(q, heir, source->slots, &source->fault);
}

bool is_same_check(const index_fault *a, const index_fault *b) {
  return a->op == b->op && a->dim == b->dim && a->axis == b->axis && a->is_signed == b->is_signed;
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
  for (deferred_errors *d = errors->marked, *next; d; d = next) {
    next = d->next;
    if (d->slots & faulty)
      mark(q, d, 0, &errors->slots[__builtin_ctzll(d->slots & faulty)]);
    d->slots = 0;
    if (!d->fault.op)
      clear_deferred_errors(d);
  }
  errors->unread = 0;
  errors->unreported |= faulty;
  pool_release(&q->stream, errors->words);
  errors->words = NULL;
  return true;
}

static int free_slots(const error_slots *errors) {
  return __builtin_popcountll(~(errors->unread | errors->unreported));
}

bool reserve_error_words(ot_queue *q, int count, failure *error) {
  static const uint64_t zeros[ERROR_SLOTS];
  stream *s = &q->stream;
  error_slots *errors = &q->errors;
  if (s->tape)
    return q->recording->check_count + count <= MAX_RECORDED_CHECKS ||
           fail(error, OT_BAD_ARGUMENT, "a recorded step may take from at most %d sizes of axis",
                MAX_RECORDED_CHECKS - count);
  if (free_slots(errors) < count && !settle(q, error))
    return false;
  /* A wait reports only the first. */
  if (free_slots(errors) < count)
    errors->unreported &= -errors->unreported;
  return errors->words || ((errors->words = pool_acquire(s, sizeof zeros, error)) &&
                           stream_upload(s, errors->words->data, zeros, sizeof zeros, error));
}

static uint64_t recorded_word(ot_recording *r, const index_fault *kind) {
  int i = 0;
  while (i < r->check_count && !is_same_check(&r->checks[i], kind))
    i++;
  if (i == r->check_count)
    r->checks[r->check_count++] = *kind;
  return (uintptr_t)((uint64_t *)r->error_words->data + i);
}

uint64_t defer_error(ot_queue *q, const index_fault *kind, deferred_errors *heir) {
  if (q->stream.tape)
    return recorded_word(q->recording, kind);
  error_slots *errors = &q->errors;
  int slot = __builtin_ctzll(~(errors->unread | errors->unreported));
  errors->unread |= (uint64_t)1 << slot;
  errors->slots[slot] = *kind;
  errors->slots[slot].serial = ++errors->serial;
  mark(q, heir, (uint64_t)1 << slot, &(index_fault){0});
  return (uintptr_t)((uint64_t *)errors->words->data + slot);
}

static bool report(const index_fault *fault, failure *error) {
  if (fault->is_segment)
    return fail(error, OT_BAD_ARGUMENT,
                "%s was given offsets that do not ascend within [0, %lld], for segment %llu",
                fault->op, (long long)fault->dim, (unsigned long long)fault->index - 1);
  bool is_negative = fault->is_signed && (int64_t)fault->index < 0;
  return fail(error, OT_BAD_ARGUMENT, "%s was given index %s%llu, outside axis %d of size %lld",
              fault->op, is_negative ? "-" : "",
              (unsigned long long)(is_negative ? -fault->index : fault->index), fault->axis,
              (long long)fault->dim);
}

bool check_faults(ot_queue *q, const deferred_errors *d, failure *error) {
  if (d->slots && !settle(q, error))
    return false;
  if (!d->fault.op)
    return true;
  for (int slot = 0; slot < ERROR_SLOTS; slot++)
    if (q->errors.slots[slot].serial == d->fault.serial)
      q->errors.unreported &= ~((uint64_t)1 << slot);
  return report(&d->fault, error);
}

bool report_faults(ot_queue *q, failure *error) {
  if (!settle(q, error))
    return false;
  uint64_t unreported = q->errors.unreported;
  q->errors.unreported = 0;
  return !unreported || report(&q->errors.slots[__builtin_ctzll(unreported)], error);
}
