#include "tape.h"
#include "compiler/protocol.h"
#include "graphs.h"
#include "kernel_cache.h"

#include <stdlib.h>
#include <string.h>

#define EACH_ENTRY(e, t)                                                                           \
  for (tape_entry * (e) = (t)->entries; (e) && (e) < (t)->entries + (t)->count; (e)++)

/* Kernels read their plans in chunks. */
static char *copy_of_plan(const void *plan, size_t bytes) {
  enum { ALIGNMENT = 64 };
  void *copy;
  return posix_memalign(&copy, ALIGNMENT, (bytes / ALIGNMENT + 1) * ALIGNMENT)
             ? NULL
             : memcpy(copy, plan, bytes);
}

static void free_entry(tape_entry *e) {
  if (e->specialised)
    release_specialised(e->specialised);
  free(e->plan);
  free(e->faster);
}

static bool make_room(tape *t) {
  if (t->count < t->capacity)
    return true;
  int64_t capacity = 2 * t->capacity + 8;
  tape_entry *entries = realloc(t->entries, (size_t)capacity * sizeof *entries);
  if (entries) {
    t->entries = entries;
    t->capacity = capacity;
  }
  return entries;
}

void add_to_tape(stream *s, tape_entry entry, const void *plan, size_t plan_bytes) {
  tape *t = s->tape;
  entry.plan = copy_of_plan(plan, entry.plan_bytes = plan_bytes);
  entry.tells_traffic = s->traffic.state == UNTOLD;
  entry.read = s->traffic.read;
  entry.written = s->traffic.written;
  if (entry.plan && make_room(t)) {
    t->entries[t->count++] = entry;
  } else {
    free_entry(&entry);
    t->is_incomplete = true;
  }
}

void note_interpreted(tape *t, const kernel_request *request, const void *plan, int64_t tiles) {
  if (t->is_incomplete)
    return;
  tape_entry *e = &t->entries[t->count - 1];
  e->is_interpreted = true;
  if (!request)
    return;
  enum { ALIGNMENT = 16 };
  size_t key_at = (sizeof(faster_form) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT,
         plan_at = key_at + request->key_bytes;
  char *memory = malloc(plan_at + request->plan_bytes);
  if ((t->is_incomplete = !memory))
    return;
  e->faster = (faster_form *)memory;
  *e->faster = (faster_form){*request, memcpy(memory + plan_at, plan, request->plan_bytes), tiles};
  e->faster->request.context = e->faster->request.key =
      memcpy(memory + key_at, request->key, request->key_bytes);
  t->awaited++;
}

void give_to_tape(tape *t, block *b) {
  b->next_idle = t->kept;
  t->kept = b;
}

block *acquire_for_tape(stream *s, tape *t, size_t bytes, failure *error) {
  tape *paused = pause_tape(s);
  block *b = pool_acquire(s, bytes, error);
  resume_tape(s, paused);
  if (b)
    give_to_tape(t, b);
  return b;
}

static bool take_faster_form(tape *t, tape_entry *e, specialised_kernel *k, failure *error) {
  const faster_form *f = e->faster;
  tape_entry faster = {.name = k->name,
                       .specialised = k,
                       .tiles = f->tiles,
                       .plan = copy_of_plan(f->plan, f->request.plan_bytes),
                       .plan_bytes = f->request.plan_bytes,
                       .tells_traffic = e->tells_traffic,
                       .read = e->read,
                       .written = e->written};
  if (!faster.plan) {
    release_specialised(k);
    return fail_host_memory(error);
  }
  free_entry(e);
  *e = faster;
  t->awaited--;
  t->is_ready = false;
  return true;
}

bool upgrade_tape(stream *s, tape *t, form_finder *find, failure *error) {
  for (int64_t i = 0; i < t->count && t->awaited; i++) {
    tape_entry *e = &t->entries[i];
    specialised_kernel *k = NULL;
    const char *why;
    if (e->faster && (!find(s, &e->faster->request, &k, &why, error) ||
                      (k && !take_faster_form(t, e, k, error))))
      return false;
  }
  return true;
}

static bool place_plan(stream *s, tape *t, tape_entry *e, failure *error) {
  if (e->device_plan ||
      !(e->prebuilt.region || (e->specialised && e->plan_bytes > MAX_PLAN_BY_VALUE)))
    return true;
  if (!s->is_gpu)
    return (e->device_plan = e->plan);
  block *b = acquire_for_tape(s, t, e->plan_bytes, error);
  return b && stream_upload(s, b->data, e->plan, e->plan_bytes, error) &&
         (e->device_plan = b->data);
}

static void submit(stream *s, const tape_entry *e) {
  if (e->function)
    e->function(e->plan);
  else if (e->specialised)
    submit_loaded(s, &e->specialised->loaded, e->tiles,
                  s->is_gpu && e->device_plan ? (const void *)&e->device_plan : e->plan);
  else
    submit_prebuilt(s, &e->prebuilt, e->tiles, e->device_plan);
}

/* Where the driver builds no graph, the list is played. */
static bool make_ready(stream *s, tape *t, failure *error) {
  bool has_only_kernels = t->count;
  EACH_ENTRY (e, t) {
    if (!place_plan(s, t, e, error))
      return false;
    has_only_kernels &= e->prebuilt.region || e->specialised;
  }
  destroy_graph(s, t->graph);
  t->graph = NULL;
  if (has_only_kernels && begin_graph(s)) {
    EACH_ENTRY (e, t)
      submit(s, e);
    t->graph = end_graph(s);
  }
  return t->is_ready = true;
}

bool play_tape(stream *s, tape *t, failure *error) {
  if (!stream_is_healthy(s, error) || (!t->is_ready && !make_ready(s, t, error)))
    return false;
  bool done = true;
  EACH_ENTRY (e, t) {
    if (e->tells_traffic)
      begin_traffic(s, e->read, e->written);
    if (e->custom.launch) {
      if (!(done = stream_launch_custom(s, &e->custom, e->tiles, (const void *)e->plan,
                                        e->plan_bytes, error)))
        break;
      continue;
    }
    s->counts.specialised += e->specialised != NULL;
    s->counts.interpreted += e->is_interpreted;
    announce_launch(s, e->name, e->tiles, t->graph ? "replayed in a graph" : "replayed", false);
    if (!t->graph)
      submit(s, e);
  }
  end_traffic(s);
  if (t->graph)
    launch_graph(s, t->graph);
  return done && stream_is_healthy(s, error);
}

static void release_blocks(stream *s, block *list) {
  for (block *b; (b = list); pool_release(s, b))
    list = b->next_idle;
}

void free_tape(stream *s, tape *t) {
  destroy_graph(s, t->graph);
  EACH_ENTRY (e, t)
    free_entry(e);
  free(t->entries);
  release_blocks(s, t->idle);
  release_blocks(s, t->kept);
}
