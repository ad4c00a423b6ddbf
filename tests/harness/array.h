/* Dense arrays on the host: the inputs of the cases, and the values that they should give. */
#pragma once

#include "harness/harness.h"

typedef struct {
  int rank;
  int64_t dims[OT_MAX_RANK];
} shape;

/* For tables, and for expressions. */
#define DIMS(...)                                                                                  \
  {                                                                                                \
    (int)(sizeof((int64_t[]){__VA_ARGS__}) / sizeof(int64_t)), { __VA_ARGS__ }                     \
  }
#define SHAPE(...) ((shape)DIMS(__VA_ARGS__))

typedef struct {
  ot_dtype dtype;
  shape shape;
  int64_t count;
  size_t size; /* of an element */
  char *data;
} array;

/* How an array is laid out on the device. */
typedef enum {
  ROW_MAJOR,
  COLUMN_MAJOR,
  OFFSET,   /* row-major, one element past an aligned address */
  PITCHED,  /* the last axis is a slice of a longer one */
  SCATTERED /* axes in any order, some flipped, some with gaps */
} placement;

enum { PLACEMENTS = SCATTERED + 1 };

placement any_placement(void);

/* One for each element size. */
extern const ot_dtype dtypes_by_size[5];

array zero_array(ot_dtype dtype, shape dims);
/* Any bits; a bool is 0 or 1. */
array random_array(ot_dtype dtype, shape dims);
array array_of(ot_dtype dtype, shape dims, const void *data);
shape random_shape(int min_rank, int max_rank, int64_t max_count);
const char *shape_text(shape dims);

/* Inline, so that a loop does not copy the shape for each element. */
static inline void *element_at(array a, int64_t position) { return a.data + position * a.size; }

void unravel(shape dims, int64_t position, int64_t *index);
int64_t ravel(shape dims, const int64_t *index);
/* Moves to the next index in row-major order, and returns how far that is by `steps`. */
int64_t advance_index(const shape *dims, const int64_t *steps, int64_t *index);

ot_tensor *place(array a, placement how);
shape shape_of(ot_tensor *x);
array fetch(ot_tensor *x);
void expect_shape(ot_tensor *x, ot_dtype dtype, shape dims);
/* The same dtype, shape and bits. */
void expect_bits(ot_tensor *x, array expected);

/* A writable view of random memory; expect_written also checks that its gaps were left alone. */
typedef struct {
  ot_tensor *view, *memory;
  array before;
  int64_t offset, strides[OT_MAX_RANK];
} destination;

destination new_destination(ot_dtype dtype, shape dims, placement how);
void expect_written(const destination *d, array expected);
