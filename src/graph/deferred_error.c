#include "graph/deferred_error.h"
#include "graph/node.h"

static void mark(storage *st, uint64_t slots, const index_fault *fault) {
  doubts *d = &st->doubts;
  d->slots |= slots;
  if (!d->fault.op)
    d->fault = *fault;
  if (d->link || (!d->slots && !d->fault.op))
    return;
  d->link = &st->queue->ledger.marked;
  if ((d->next = *d->link))
    d->next->doubts.link = &d->next;
  *d->link = st;
}

void clear_doubts(storage *st) {
  doubts *d = &st->doubts;
  if (!d->link)
    return;
  if ((*d->link = d->next))
    d->next->doubts.link = d->link;
  *d = (doubts){0};
}

static void collect(storage *heir, storage *source, uint64_t stamp) {
  if (source->visit == stamp)
    return;
  source->visit = stamp;
  mark(heir, source->doubts.slots, &source->doubts.fault);
  for (int64_t i = 0; source->producer && i < source->producer->input_count; i++)
    collect(heir, source->producer->inputs[i]->storage, stamp);
}

void inherit_doubts(storage *heir, storage *source) {
  if (heir->queue->ledger.marked)
    collect(heir, source, ++heir->queue->visit);
}

static bool settle(ot_queue *q, failure *error) {
  doubt_ledger *ledger = &q->ledger;
  uint64_t words[DOUBT_SLOTS], faulty = 0;
  if (!ledger->words)
    return true;
  if (!stream_download(&q->stream, words, ledger->words->data, sizeof words, error))
    return false;
  for (int slot = 0; slot < DOUBT_SLOTS; slot++)
    if (words[slot]) {
      ledger->slots[slot].index = words[slot];
      faulty |= (uint64_t)1 << slot;
    }
  for (storage *st = ledger->marked, *next; st; st = next) {
    next = st->doubts.next;
    if (st->doubts.slots & faulty)
      mark(st, 0, &ledger->slots[__builtin_ctzll(st->doubts.slots & faulty)]);
    st->doubts.slots = 0;
    if (!st->doubts.fault.op)
      clear_doubts(st);
  }
  ledger->unread = 0;
  ledger->unreported |= faulty;
  pool_release(&q->stream, ledger->words);
  ledger->words = NULL;
  return true;
}

uint64_t raise_doubt(storage *result, const index_fault *kind, failure *error) {
  static const uint64_t zeros[DOUBT_SLOTS];
  stream *s = &result->queue->stream;
  doubt_ledger *ledger = &result->queue->ledger;
  if (!~(ledger->unread | ledger->unreported) && !settle(result->queue, error))
    return 0;
  /* A wait reports only the first. */
  if (!~ledger->unreported)
    ledger->unreported = 1;
  if (!ledger->words && (!(ledger->words = pool_acquire(s, sizeof zeros, error)) ||
                         !stream_upload(s, ledger->words->data, zeros, sizeof zeros, error)))
    return 0;
  int slot = __builtin_ctzll(~(ledger->unread | ledger->unreported));
  ledger->unread |= (uint64_t)1 << slot;
  ledger->slots[slot] = *kind;
  ledger->slots[slot].serial = ++ledger->serial;
  mark(result, (uint64_t)1 << slot, &(index_fault){0});
  return (uintptr_t)((uint64_t *)ledger->words->data + slot);
}

static bool report(const index_fault *fault, failure *error) {
  bool is_negative = fault->is_signed && (int64_t)fault->index < 0;
  return fail(error, OT_BAD_ARGUMENT, "%s was given index %s%llu, outside axis %d of size %lld",
              fault->op, is_negative ? "-" : "",
              (unsigned long long)(is_negative ? -fault->index : fault->index), fault->axis,
              (long long)fault->dim);
}

bool check_faults(storage *st, failure *error) {
  if (st->doubts.slots && !settle(st->queue, error))
    return false;
  if (!st->doubts.fault.op)
    return true;
  doubt_ledger *ledger = &st->queue->ledger;
  for (int slot = 0; slot < DOUBT_SLOTS; slot++)
    if (ledger->slots[slot].serial == st->doubts.fault.serial)
      ledger->unreported &= ~((uint64_t)1 << slot);
  return report(&st->doubts.fault, error);
}

bool report_faults(ot_queue *q, failure *error) {
  if (!settle(q, error))
    return false;
  uint64_t unreported = q->ledger.unreported;
  q->ledger.unreported = 0;
  return !unreported || report(&q->ledger.slots[__builtin_ctzll(unreported)], error);
}
