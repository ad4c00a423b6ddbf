#include "schedule/memo.h"
#include "graph/lineage.h"
#include "schedule/lower.h"

#include <string.h>

enum { MIN_RESULTS = 8, DECISIONS = 1024 };

typedef struct memo {
  decision decisions[DECISIONS];
} memo;

static uint64_t hash_layout(uint64_t hash, const layout *l) {
  hash = mix_hash(hash, (uint64_t)l->offset * OT_MAX_RANK * 2 + (uint64_t)l->rank);
  for (int axis = 0; axis < l->rank; axis++)
    hash = mix_hash(hash, (uint64_t)l->dims[axis] ^
                              __builtin_rotateleft64((uint64_t)l->strides[axis], 32));
  return hash;
}

/* An evaluated storage is known by the order in which the evaluation first met it. */
static uint64_t identity_of(demanded_graph *graph, storage *st) {
  if (!st->producer && st->notes.demanded != st->queue->evaluation) {
    st->notes.demanded = st->queue->evaluation;
    st->notes.place = -++graph->evaluated;
  }
  return st->notes.demanded == st->queue->evaluation ? (uint32_t)st->notes.place : INT32_MAX;
}

static uint64_t hash_result(demanded_graph *graph, const storage *st) {
  const node *n = st->producer;
  uint64_t hash = mix_hash(mix_hash((uintptr_t)n->kind, (uint64_t)st->depth),
                           (uint64_t)n->dtype << 2 | (st->wanted_by ? 2 : 0) |
                               (st->lineage[DEPENDENTS].count == 1));
  size_t bytes = can_fuse_inputs(st) ? n->parameter_bytes : 0;
  for (size_t at = 0; at + sizeof(uint32_t) <= bytes; at += sizeof(uint32_t)) {
    uint32_t word;
    memcpy(&word, (const char *)n->parameters + at, sizeof word);
    hash = word ? mix_hash(hash, (uint64_t)at << 32 | word) : hash;
  }
  for (int64_t i = 0; i < n->input_count; i++) {
    const ot_tensor *x = n->inputs[i];
    hash = hash_layout(mix_hash(hash, identity_of(graph, x->storage) << 8 | (uint64_t)x->dtype),
                       &x->layout);
  }
  return hash_layout(hash, &n->layout);
}

uint64_t memo_key(const fuse_request *request) {
  demanded_graph *graph = &request->goals[0]->st->queue->demanded;
  if (graph->count < MIN_RESULTS || graph->count > MAX_LISTED_RESULTS)
    return 0;
  for (; graph->hashed < graph->count; graph->hashed++)
    if (graph->results[graph->hashed])
      graph->hash = mix_hash(graph->hash, hash_result(graph, graph->results[graph->hashed]));
  uint64_t key = mix_hash(graph->hash, request->is_whole);
  for (int i = 0; i < request->count; i++) {
    const goal *g = request->goals[i];
    key = hash_layout(mix_hash(key, identity_of(graph, g->st) << 8 | (uint64_t)g->dtype), &g->from);
    key = g->destination ? hash_layout(key, &g->destination->layout) : key;
  }
  return (request->padded ? hash_layout(key, request->padded) : key) | 1;
}

static decision *slot_of(const ot_queue *q, uint64_t key) {
  return &q->memo->decisions[(key >> 32) % DECISIONS];
}

const decision *recall(const ot_queue *q, uint64_t key) {
  return key && q->memo && slot_of(q, key)->key == key ? slot_of(q, key) : NULL;
}

void remember(ot_queue *q, uint64_t key, fuse_choices choices, const blockers *found) {
  if (!key || !(q->memo || (q->memo = calloc(1, sizeof(memo)))))
    return;
  decision d = {.key = key,
                .choices = choices,
                .blocker_count = found->count,
                .stops_short = found->stops_short};
  for (int i = 0; i < found->count; i++) {
    const schedule_notes *notes = &found->results[i]->notes;
    if (notes->demanded != q->evaluation || notes->place < 0)
      return;
    d.blockers[i] = (uint16_t)notes->place;
    d.reasons[i] = notes->why;
  }
  *slot_of(q, key) = d;
}
