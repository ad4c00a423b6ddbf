/* Spare host objects of one size. A split into a thousand parts otherwise spends longer in malloc
   than on the device. */
#pragma once

#include <stdlib.h>

typedef struct {
  void *first;
  int room; /* for so many more; with none, this is plain malloc and free */
} recycler;

static inline void *recycler_take(recycler *r, size_t bytes) {
  void *object = r->first;
  if (!object)
    return malloc(bytes);
  r->first = *(void **)object;
  r->room++;
  return object;
}

static inline void recycler_give(recycler *r, void *object) {
  if (!r->room) {
    free(object);
    return;
  }
  *(void **)object = r->first;
  r->first = object;
  r->room--;
}

static inline void recycler_empty(recycler *r) {
  while (r->first)
    free(recycler_take(r, 0));
}
