/* Which results were made from which storage. The links hold no memory alive and outlast
   evaluation, so that what a write makes stale does not depend on what the planner fused. */
#pragma once

#include "graph/storage.h"

enum { SOURCES, DEPENDENTS };

/* A member of two lists: the dependent's SOURCES and the source's DEPENDENTS. */
typedef struct dependency {
  storage *end[2]; /* the source and the dependent */
  struct dependency *next[2], **link[2];
} dependency;

/* False when the host is out of memory. */
bool add_dependency(storage *source, storage *dependent);
/* From now on no write makes `st` stale. */
void forget_sources(storage *st);
/* Takes over a storage that has no references. It is freed once no lineage needs it. */
void retire_storage(storage *st);
