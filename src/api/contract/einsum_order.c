#include "api/contract/einsum_order.h"

/* Moving an element costs as much as so many multiplications. */
#define ELEMENT_COST 32.0
/* Of a step whose result has too many axes. */
#define PROHIBITIVE 1e200

static int lowest_label(label_set labels) {
  return (uint64_t)labels ? __builtin_ctzll((uint64_t)labels)
                          : 64 + __builtin_ctzll((uint64_t)(labels >> 64));
}

static double size_of(const pairing_problem *p, label_set labels) {
  double size = 1;
  for (; labels; labels &= labels - 1)
    size *= (double)p->dims[lowest_label(labels)];
  return size < PROHIBITIVE ? size : PROHIBITIVE;
}

static double cost_to_store(const pairing_problem *p, label_set labels) {
  int rank =
      __builtin_popcountll((uint64_t)labels) + __builtin_popcountll((uint64_t)(labels >> 64));
  return rank > OT_MAX_RANK ? PROHIBITIVE : ELEMENT_COST * size_of(p, labels);
}

/* Of the product of the operands in a bit mask. */
static label_set labels_of(const pairing_problem *p, uint64_t members) {
  label_set inside = 0, outside = p->wanted;
  for (int i = 0; i < p->count; i++)
    *(members >> i & 1 ? &inside : &outside) |= p->operands[i];
  return inside & outside;
}

/* Finds the cheapest way to make each subset, and returns two operands that the best way pairs. */
static uint64_t search_all_orders(const pairing_problem *p) {
  struct {
    label_set labels;
    double cost;
    uint32_t part;
  } best[1 << MAX_SEARCHED];
  uint32_t all = (1U << p->count) - 1;
  for (uint32_t set = 1; set <= all; set++) {
    best[set].labels = labels_of(p, set);
    best[set].cost = best[set].part = 0;
    for (uint32_t part = (set - 1) & set; part > (set ^ part); part = (part - 1) & set) {
      double cost = best[part].cost + best[set ^ part].cost +
                    size_of(p, best[part].labels | best[set ^ part].labels);
      if (!best[set].part || cost < best[set].cost) {
        best[set].cost = cost;
        best[set].part = part;
      }
    }
    best[set].cost += cost_to_store(p, best[set].labels);
  }
  while (__builtin_popcount(all) > 2)
    all = __builtin_popcount(best[all].part) > 1 ? best[all].part : all ^ best[all].part;
  return all;
}

/* The pair that shrinks the operands most; one that shares a label comes before any other. */
static uint64_t choose_greedily(const pairing_problem *p) {
  uint64_t best = 0;
  double least = 0;
  for (int any = 0; any < 2 && !best; any++)
    for (int j = 1; j < p->count; j++)
      for (int i = 0; i < j; i++) {
        uint64_t pair = (uint64_t)1 << i | (uint64_t)1 << j;
        if (!any && !(p->operands[i] & p->operands[j]))
          continue;
        double growth = cost_to_store(p, labels_of(p, pair)) - cost_to_store(p, p->operands[i]) -
                        cost_to_store(p, p->operands[j]);
        if (!best || growth < least) {
          best = pair;
          least = growth;
        }
      }
  return best;
}

label_set choose_pair(const pairing_problem *p, int *pair) {
  uint64_t members = p->count <= MAX_SEARCHED ? search_all_orders(p) : choose_greedily(p);
  pair[0] = __builtin_ctzll(members);
  pair[1] = 63 - __builtin_clzll(members);
  return labels_of(p, members);
}
