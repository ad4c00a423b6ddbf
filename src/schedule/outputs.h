/* Adds outputs to a launch. */
#pragma once

#include "schedule/builder.h"

/* Elements to write: those of a storage, pending or not, that `from` picks. */
typedef struct {
  storage *st;
  ot_dtype dtype;
  layout from;
  const view *destination; /* NULL for the memory of `st`, which is then evaluated */
  deferred_errors *errors; /* of the destination */
  bool is_done;
} goal;

/* For the trace. */
static inline const char *why_written(const goal *g) {
  return g->destination ? "written in place" : g->st->notes.why;
}

/* The goal of evaluating a pending result. */
goal own_goal(storage *st);
/* The launch's axes that the dims of `l` lie along, in their order; false if there are none such.
   They are those of its first shape, or else all but the unrolled ones, its rows or both. */
bool find_axes(const builder *b, const layout *l, uint32_t *axes);
/* Adds an output for each index of the unrolled axes. */
void add_goal(builder *b, const goal *g, uint32_t axes);
/* The same for a goal whose `from` has smaller dims than the launch. Its last elements repeat. */
void add_padded_goal(builder *b, const goal *g);
/* Adds an input of a pending result that a shell makes, whose dims are the launch's. */
void add_tile_goal(builder *b, const goal *g, int input);
/* Adds the rows' own results for a pending reduction of more than the rows. False if its lines are
   not made of whole rows. */
bool add_first_stage(builder *b, storage *st);
/* The output goes to the positions that `map` gives. */
void add_output(builder *b, int value, ot_dtype dtype, const index_map *map, output_role role);
/* Sets the outputs' shapes and kinds, once the launch's shape is final, and orders them. */
void seal_outputs(builder *b);
bool evaluates(const builder *b, const storage *st);
