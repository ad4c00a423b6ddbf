/* The shell that scatters a formula's results. Lanes do so in any order, with atomics. Many updates
   of one slot would queue there, so a thread first merges its own, and then the team does in a
   table. A CPU thread takes all the items, in order. */
#pragma once

#include "kernels/fused/fill_runs.h"
#include "kernels/index/combine.h"
#include "kernels/index/scatter_plan.h"

enum { TABLE_BITS = SCATTER_TABLE_BITS(OT_VENDOR), TABLE_ENTRIES = 1 << TABLE_BITS };

/* An entry belongs to the first slot that asks for it. With the entry's number, its tag gives that.
 */
typedef struct {
  uint64_t values[OT_SIMT ? TABLE_ENTRIES : 1];
  uint32_t tags[OT_SIMT ? TABLE_ENTRIES : 1];
} scatter_table;

typedef struct {
  const OT_CONSTANT scatter_plan *plan;
  ot_combine how;
  ot_dtype dtype;
  uint32_t copy_bits;
  OT_LOCAL scatter_table *table;
} scatter_work;

/* Keeps slots that lie a power of two apart from sharing an entry. */
enum { TAG_SPREAD = 613 };

#pragma omp begin declare target

OT_INLINE uint64_t address_of_slot(const scatter_work *w, uint64_t slot) {
  return w->plan->destination + locate(&w->plan->slots, slot, 0, 1).of[0];
}

OT_INLINE void update_in_memory(const scatter_work *w, uint64_t slot, element x) {
  uint64_t address = address_of_slot(w, slot);
  uint32_t size = dtype_size(w->dtype);
  if (w->how == OT_COMBINE_SET)
    write_global(address, 0, size, x);
  else if (OT_SIMT)
    combine_in_memory(w->how, w->dtype, &AT(char, address), x);
  else
    write_global(address, 0, size, combine(w->how, w->dtype, load_element(address, 0, size), x));
}

OT_INLINE void update_through_table(const scatter_work *w, int64_t slot, element x) {
  if (slot < 0)
    return;
  uint64_t key = (uint64_t)slot << w->copy_bits | (ot_thread() & ((1U << w->copy_bits) - 1));
  uint32_t tag = (uint32_t)(key >> TABLE_BITS) + 1,
           entry = ((uint32_t)key + tag * TAG_SPREAD) % TABLE_ENTRIES;
  uint32_t owner = *(volatile OT_LOCAL uint32_t *)&w->table->tags[entry];
  if (owner == tag ||
      (!owner && (OT_COMPARE_AND_SWAP(&w->table->tags[entry], &owner, tag) || owner == tag)))
    combine_in_team(w->how, w->dtype,
                    (OT_LOCAL char *)w->table->values + (size_t)(entry * dtype_size(w->dtype)), x);
  else
    update_in_memory(w, (uint64_t)slot, x);
}

OT_INLINE void empty_table(const scatter_work *w) {
  OT_NO_UNROLL
  for (uint32_t entry = ot_thread(); entry < TABLE_ENTRIES; entry += MAP_TEAM) {
    uint32_t tag = w->table->tags[entry];
    uint64_t key = (uint64_t)(tag - 1) << TABLE_BITS | (entry - tag * TAG_SPREAD) % TABLE_ENTRIES;
    if (tag)
      update_in_memory(w, key >> w->copy_bits,
                       read_local((OT_LOCAL char *)w->table->values, entry, dtype_size(w->dtype)));
  }
}

OT_INLINE int64_t read_slot(const OT_LOCAL char *slots, uint32_t item, uint32_t size) {
  return (int64_t)as_integer(size == 4 ? OT_I32 : OT_I64, read_local(slots, item, size));
}

/* Whether many neighbours share a slot, by a sample of this wave's items from `first` on. */
OT_INLINE bool come_in_runs(const OT_LOCAL char *slots, uint32_t size, uint32_t first,
                            uint32_t count) {
  uint32_t item = first + ot_thread() % OT_WAVE;
  return __builtin_popcountll(ot_ballot(item + 1 < count &&
                                        read_slot(slots, item, size) ==
                                            read_slot(slots, item + 1, size))) >= (int)OT_WAVE / 4;
}

OT_INLINE void run_scatter(const OT_CONSTANT scatter_plan *plan, uint32_t team,
                           const tile_formula *c, ot_combine how, ot_dtype dtype,
                           uint32_t slot_size) {
  OT_SHARED chunk memory[SCATTER_TILE_BYTES / CHUNK_BYTES];
  OT_SHARED scatter_table table;
  const scatter_work w = {plan, how, dtype, plan->copy_bits, &table};
  const bool merges = OT_SIMT && how != OT_COMBINE_SET;
  const uint32_t size = dtype_size(dtype), items = scatter_tile_items(slot_size, size);
  OT_LOCAL char *slots = (OT_LOCAL char *)memory, *values = slots + (size_t)(items * slot_size);
  for (uint32_t entry = merges ? ot_thread() : TABLE_ENTRIES; entry < TABLE_ENTRIES;
       entry += MAP_TEAM) {
    table.tags[entry] = 0;
    write_local((OT_LOCAL char *)table.values, entry, size, identity_of(how, dtype));
  }
  int64_t held_slot = -1;
  element held = {0, 0};
  uint32_t first = team * plan->team_tiles * items,
           end = min_u32(first + plan->team_tiles * items, c->plan->count);
  OT_NO_UNROLL
  for (; first < end; first += items) {
    uint32_t count = min_u32(end - first, items);
    fill_runs(c, slots, one_run(first, count));
    ot_barrier();
    /* Lanes take neighbouring items, for the memory's sake, unless they would meet in one slot.
       Then each takes a run, starting where it has a bank to itself. */
    const uint32_t share = items / MAP_TEAM, lane = ot_thread() % OT_WAVE,
                   wave_first = (ot_thread() - lane) * share;
    const bool takes_run = merges && come_in_runs(slots, slot_size, wave_first, count);
    const uint32_t own_first = wave_first + lane * (takes_run ? share : 1),
                   step = takes_run ? 1 : OT_WAVE, mask = step * share - 1;
    uint32_t at = takes_run ? lane * share / BANKS : 0;
    OT_NO_UNROLL
    for (uint32_t left = min_u32(share, count); left; left--, at += step) {
      uint32_t item = own_first + (at & mask);
      if (item >= count)
        continue;
      int64_t slot = read_slot(slots, item, slot_size);
      element x = read_local(values, item, size);
      if (!merges) {
        if (slot >= 0)
          update_in_memory(&w, (uint64_t)slot, x);
      } else if (slot == held_slot) {
        held = combine(how, dtype, held, x);
      } else {
        update_through_table(&w, held_slot, held);
        held_slot = slot;
        held = x;
      }
    }
    ot_barrier();
  }
  if (merges) {
    update_through_table(&w, held_slot, held);
    ot_barrier();
    empty_table(&w);
  }
}

#pragma omp end declare target
