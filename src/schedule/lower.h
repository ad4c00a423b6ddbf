/* Turns pending results into the values of a launch, and decides which are better stored first. */
#pragma once

#include "schedule/builder.h"

/* From a node's own lowering: its elements cannot be computed at that map. */
enum { DECLINED = -2 };

/* The value of the elements that `map` picks from a storage, pending or not. */
int lower_storage(builder *b, storage *st, ot_dtype dtype, const element_map *map);

extern const char READ_MANY_TIMES[];

/* Notes that a pending result has to be stored, unless that is known. */
void mark_needed(storage *st, const char *why);
/* Whether the launch of a pending result can compute its inputs too. */
bool can_fuse_inputs(const storage *st);
/* The result's last visit, or NULL. */
visit *last_visit(builder *b, const storage *st);
void add_blocker(builder *b, storage *st, const char *why);
/* Asks for the launch to start again with these axes unrolled. False if it cannot. */
bool wish_unrolled(builder *b, uint32_t axes);
/* The axes longer than 1 along which the map has a stride, and those along which it has none. */
uint32_t moving_axes(const builder *b, const element_map *map);
uint32_t idle_axes(const builder *b, const element_map *map);
/* The pending result, other than `root`, that stands for the most values up to `max_weight`. */
storage *best_cut(const builder *b, const storage *root, int max_weight);
