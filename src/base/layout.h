/* Shapes and strides, with no storage attached. */
#pragma once

#include "base/axes.h"

#include <omptensor/types.h>
#include <stdbool.h>

#define MAX_ELEMENTS ((int64_t)1 << 56)

/* The offset and strides count elements. Entries past `rank` are unspecified. */
typedef struct {
  int rank;
  int64_t offset;
  int64_t dims[OT_MAX_RANK];
  int64_t strides[OT_MAX_RANK];
} layout;

/* Elements in device memory: `base` plus the layout's offset is element zero. */
typedef struct {
  char *base;
  ot_dtype dtype;
  layout layout;
} view;

/* Quicker than assignment, since it skips the unused axes. */
void copy_layout(layout *to, const layout *from);
/* Gives `l` row-major strides and no offset. */
void make_dense(layout *l);
int64_t element_count(const layout *l);
/* The same along the axes of a bit mask. */
int64_t count_along(const layout *l, uint32_t axes);
int64_t bytes_in(const layout *l, ot_dtype dtype);
/* Whether dims that are not negative pass MAX_ELEMENTS, counting a 0 as 1. */
bool is_too_large(const layout *l);
bool is_dense(const layout *l);
bool same_dims(const layout *a, const layout *b);
void insert_axis(layout *l, int axis, int64_t dim, int64_t stride);
void remove_axis(layout *l, int axis);
void reposition_axis(layout *l, int from, int to);
/* Adds leading axes of size 1, until it has at least this rank. */
void raise_rank(layout *l, int rank);
/* The first element of each line along the axes of a bit mask. */
layout reduced_layout(const layout *l, uint32_t axes, bool keeps_dims);

/* `l` seen with the dims of `shape`, by NumPy's rules; false if it does not fit them. */
bool broadcast_layout(const layout *l, const layout *shape, layout *result);
/* Finds strides that give `result`'s dims the row-major order of `l`; false if there are none. */
bool reshape_layout(const layout *l, layout *result);
/* False only where the strides prove that every index has an element of its own. */
bool may_repeat_elements(const layout *l);

/* The axes of `shape` that are longer than 1, innermost first by `strides` or, if that is NULL, in
   row-major order. Returns their number. */
int order_by_strides(const layout *shape, const int64_t *strides, int *axes);

/* The addresses [begin, end) between a view's lowest and highest byte. */
typedef struct {
  uintptr_t begin, end;
} extent;

char *first_element(const view *v);
extent extent_of(const view *v);
bool extents_overlap(extent a, extent b);

/* Such as "(2, 3)", for messages. */
typedef struct {
  char text[OT_MAX_RANK * 22 + 3];
} dims_text;

dims_text format_dims(const layout *l);
