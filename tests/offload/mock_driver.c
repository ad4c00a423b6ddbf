#include "mock_driver.h"
#include "amd/hip_driver.h"
#include "nvidia/cuda_driver.h"
#include "probe_kernel.h"

#include <omptensor/offload/primitives.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifdef MOCK_IS_HIP
#define mock mock_hip
enum { IS_HIP = 1 };
#else
#define mock mock_cuda
enum { IS_HIP = 0 };
#endif

enum { UNAVAILABLE = 46, BAD_IMAGE = 209, BAD_PTX = 218, BAD_HANDLE = 400, NOT_FOUND = 500 };
enum { PINNED = -2, UNKNOWN = -1, MAX_BLOCKS = 1024 };

/* HIP uses only the first place. */
static _Thread_local int stack[8] = {IS_HIP ? 0 : -1}, depth;
static _Thread_local bool has_awaited_card;

static int current(void) { return stack[depth]; }
static void make_current(int ordinal) { stack[depth] = ordinal; }

mock_record mock = {.current = current, .make_current = make_current};

static int expect(bool holds) {
  mock.misuses += !holds;
  return DRIVER_OK;
}

static int refuse(int result) { return mock.last_error = result; }

static mock_card *touch(void) {
  static mock_card none;
  mock_card *c = current() >= 0 ? &mock.cards[current()] : &none;
  expect(c != &none && (IS_HIP || c->contexts));
  c->was_touched = true;
  return c;
}

static void start(void) {
  const char *cards = getenv(IS_HIP ? "MOCK_HIP" : "MOCK_CUDA");
  char list[256];
  snprintf(list, sizeof list, "%s", cards ? cards : "");
  for (char *rest = list, *text; !mock.card_count || rest;) {
    if (!*(text = strsep(&rest, ",")))
      return;
    mock_card *c = &mock.cards[mock.card_count++];
    snprintf(c->arch, sizeof c->arch, "%.*s", (int)strcspn(text, ":"), text);
    c->is_integrated = strstr(text, "integrated");
    c->is_taken = strstr(text, "taken");
    c->is_full = strstr(text, "full");
    c->refuses_images = strstr(text, "refusing");
  }
}

static int init(unsigned flags) {
  const char *result = getenv("MOCK_INIT_RESULT");
  if (!mock.card_count)
    start();
  return result            ? refuse((int)strtol(result, NULL, 10))
         : mock.card_count ? DRIVER_OK
                           : refuse(DRIVER_NO_DEVICE);
}

static int error_text(int result, const char **text) {
  *text = "mock failure";
  return DRIVER_OK;
}

static int count_cards(int *count) {
  *count = mock.card_count;
  return DRIVER_OK;
}

static int card_name(char *name, int size, int ordinal) {
  snprintf(name, size, "Mock %d", ordinal);
  return DRIVER_OK;
}

static int card_attribute(int *value, int attribute, int ordinal) {
  const mock_card *c = &mock.cards[ordinal];
  int sm = (int)strtol(c->arch, NULL, 10);
  *value = attribute == (IS_HIP ? HIP_INTEGRATED : CUDA_INTEGRATED) ? c->is_integrated
           : attribute == CUDA_CAPABILITY_MAJOR                     ? sm / 10
           : attribute == CUDA_CAPABILITY_MINOR                     ? sm % 10
                                                                    : 100;
  return DRIVER_OK;
}

static int finish_work(void) {
  touch();
  mock.waits++;
  mock.is_busy = false;
  return DRIVER_OK;
}

static int await_card(void) {
  mock.card_waits++;
  has_awaited_card = true;
  return finish_work();
}

static int query(void) { return mock.is_busy ? refuse(DRIVER_NOT_READY) : DRIVER_OK; }

static int create_stream(void **stream, unsigned flags) {
  touch()->streams++;
  *stream = malloc(1);
  return expect(flags == STREAM_NON_BLOCKING);
}

static int destroy_stream(void *stream) {
  touch()->streams--;
  free(stream);
  return DRIVER_OK;
}

static int query_stream(void *stream) { return query(); }
static int await_stream(void *stream) { return finish_work(); }

/* An event holds the stream that it was recorded on. */
static int create_event(void **event, unsigned flags) {
  touch();
  mock.events++;
  *event = calloc(1, sizeof(void *));
  return DRIVER_OK;
}

static int destroy_event(void *event) {
  mock.events--;
  free(event);
  return DRIVER_OK;
}

static int record_event(void *event, void *stream) {
  *(void **)event = stream;
  return stream == &mock ? refuse(BAD_HANDLE) : DRIVER_OK;
}

static int follow_event(void *stream, void *event, unsigned flags) {
  mock.waiting_stream = stream;
  mock.awaited_stream = *(void **)event;
  return stream == &mock ? refuse(BAD_HANDLE) : DRIVER_OK;
}

static int query_event(void *event) { return query(); }
static int await_event(void *event) { return finish_work(); }

static struct block {
  char *data;
  size_t bytes;
  int place;
} blocks[MAX_BLOCKS];

static struct block *block_of(const void *data) {
  for (struct block *b = blocks; b < blocks + MAX_BLOCKS; b++)
    if (b->data && (uintptr_t)data - (uintptr_t)b->data < b->bytes)
      return b;
  return NULL;
}

static int place_of(const void *data) { return block_of(data) ? block_of(data)->place : UNKNOWN; }

static void *allocate_in(int place, size_t bytes) {
  struct block *b = blocks;
  while (b->data)
    b++;
  *b = (struct block){aligned_alloc(256, (bytes + 255) / 256 * 256), bytes, place};
  if (place == PINNED)
    mock.pinned_bytes += bytes;
  else
    mock.cards[place].allocations++;
  return b->data;
}

static void free_block(void *data) {
  struct block *b = block_of(data);
  if (!b || b->data != data)
    abort();
  if (b->place == PINNED)
    mock.pinned_bytes -= b->bytes;
  else
    mock.cards[b->place].allocations--;
  free(data);
  b->data = NULL;
}

static int allocate(void **data, size_t bytes) {
  if (touch()->is_full)
    return refuse(DRIVER_OUT_OF_MEMORY);
  *data = allocate_in(current(), bytes);
  return DRIVER_OK;
}

static int allocate_pinned(void **data, size_t bytes) {
  *data = allocate_in(PINNED, bytes);
  return DRIVER_OK;
}

static int release(void *data) {
  free_block(data);
  return finish_work();
}

static int release_pinned(void *data) { return release(data); }

static int upload(void *to, const void *from, size_t bytes, void *stream) {
  if (IS_HIP && place_of(from) != PINNED)
    finish_work();
  memcpy(to, from, bytes);
  return expect(place_of((char *)to + bytes - 1) == current());
}

static int download(void *to, const void *from, size_t bytes, void *stream) {
  mock.gives_zeros ? memset(to, 0, bytes) : memcpy(to, from, bytes);
  return expect(place_of((const char *)from + bytes - 1) == current());
}

typedef struct function {
  struct function *next;
  struct module *module;
  char name[96];
} function;

typedef struct module {
  int card;
  char *ptx; /* or NULL */
  bool is_compiled;
  function *functions;
} module;

static int load_module(void **loaded, const void *image) {
  mock_card *c = touch();
  bool is_elf = !memcmp(image, "\177ELF", 4), is_fatbin = !memcmp(image, "\x50\xed\x55\xba", 4);
  char thread[16];
  pthread_getname_np(pthread_self(), thread, sizeof thread);
  bool is_compiled = !strcmp(thread, "omptensor-jit");
  if (c->refuses_images || (is_compiled && mock.refuses_compiled))
    return refuse(BAD_IMAGE);
  if (mock.full_loads && mock.full_loads--)
    return refuse(DRIVER_OUT_OF_MEMORY);
  mock.loaded_ptx |= is_fatbin;
  module *m = *loaded = malloc(sizeof *m);
  *m = (module){current(), is_elf || is_fatbin ? NULL : strdup(image), is_compiled, NULL};
  c->modules++;
  return expect(is_elf || !IS_HIP);
}

static int unload_module(void *loaded) {
  module *m = loaded;
  expect(m->card == current() && (has_awaited_card || !m->is_compiled));
  has_awaited_card = false;
  for (function *f; (f = m->functions); free(f))
    m->functions = f->next;
  free(m->ptx);
  free(m);
  touch()->modules--;
  return DRIVER_OK;
}

static int find_function(void **found, void *loaded, const char *name) {
  module *m = loaded;
  char entry[128];
  snprintf(entry, sizeof entry, ".entry %s(", name);
  if (m->ptx && !strstr(m->ptx, entry))
    return refuse(NOT_FOUND);
  function *f = *found = malloc(sizeof *f);
  *f = (function){m->functions, m, ""};
  snprintf(f->name, sizeof f->name, "%s", name);
  m->functions = f;
  return DRIVER_OK;
}

static void run_probe(void **parameters) {
  for (int i = 1; i <= 4; i++) {
    probe_result *result = *(probe_result **)parameters[i];
    if (place_of(result) != current())
      continue;
    result->vendor = IS_HIP ? OT_VENDOR_AMD : OT_VENDOR_NVIDIA;
    for (uint32_t thread = 0; thread < PROBE_THREADS; thread++)
      result->neighbours[thread] = thread ^ 1;
  }
}

static int launch(void *kernel, unsigned teams_x, unsigned teams_y, unsigned teams_z,
                  unsigned threads_x, unsigned threads_y, unsigned threads_z, unsigned shared_bytes,
                  void *stream, void **parameters, void **extra) {
  const function *f = kernel;
  touch()->launches++;
  mock.launched_name = f->name;
  mock.launched_code = f->module->ptx;
  mock.teams = teams_x;
  mock.threads = threads_x;
  memcpy(&mock.first_word, parameters[0], sizeof mock.first_word);
  mock.first_tile = *(const uint32_t *)parameters[1];
  if (!strcmp(f->name, "omptensor_probe"))
    run_probe(parameters);
  return expect(f->module->card == current());
}

/* A graph is a chain of kernels. */
typedef struct {
  int count;
  const function *kernels[64];
} chain;

static int create_graph(void **draft, unsigned flags) {
  touch();
  mock.graphs++;
  *draft = calloc(1, sizeof(chain));
  return DRIVER_OK;
}

static int add_kernel_node(void **node, void *draft, void *const *before, size_t count,
                           const void *description) {
  chain *c = draft;
  const kernel_node *n = description;
  if (mock.refuses_graphs)
    return refuse(BAD_HANDLE);
  expect(c->count ? count == 1 && *before == (const void *)&c->kernels[c->count - 1] : !count);
  c->kernels[c->count] = IS_HIP ? n->hip.function : n->cuda.function;
  *node = (void *)&c->kernels[c->count++];
  return expect(IS_HIP ? n->hip.teams[0] && n->hip.threads[2] == 1 && n->hip.parameters
                       : n->cuda.teams[0] && n->cuda.threads[2] == 1 && n->cuda.parameters);
}

static int instantiate_graph(void **graph, void *draft, unsigned long long flags) {
  create_graph(graph, 0);
  *(chain *)*graph = *(const chain *)draft;
  return DRIVER_OK;
}

static int launch_graph(void *graph, void *stream) {
  const chain *c = graph;
  touch();
  mock.graph_launches++;
  mock.graph_kernels = c->count;
  for (int i = 0; i < c->count; i++)
    expect(c->kernels[i]->module->card == current());
  return DRIVER_OK;
}

static int destroy_draft(void *draft) {
  mock.graphs--;
  free(draft);
  return DRIVER_OK;
}

static int destroy_graph(void *graph) { return destroy_draft(graph); }

#ifdef MOCK_IS_HIP
#define EXPORT(name, cuda, hip, ...) int hip(__VA_ARGS__) __attribute__((alias(#name)));

int hipGetDevice(int *ordinal) {
  *ordinal = current();
  return DRIVER_OK;
}

int hipSetDevice(int ordinal) {
  make_current(ordinal);
  return DRIVER_OK;
}

int hipGetLastError(void) { return atomic_exchange(&mock.last_error, 0); }

/* As ROCm 5.7 lays it out. */
int hipGetDeviceProperties(void *properties, int ordinal) {
  strcpy(properties, "a name with gfx000 in it");
  sprintf((char *)properties + 396, "%s:sramecc+:xnack-", mock.cards[ordinal].arch);
  return DRIVER_OK;
}

void mock_hip_start(void) { init(0); }
void *mock_hip_allocate_on(int ordinal, size_t bytes) { return allocate_in(ordinal, bytes); }
void mock_hip_release(void *data) { free_block(data); }
int mock_hip_card_of(const void *data) { return place_of(data); }
#else
#define EXPORT(name, cuda, hip, ...) int cuda(__VA_ARGS__) __attribute__((alias(#name)));

/* A context is its card. */
int cuDevicePrimaryCtxRetain(void **context, int ordinal) {
  mock_card *c = &mock.cards[ordinal];
  *context = c;
  c->contexts += !c->is_taken;
  return c->is_taken ? UNAVAILABLE : DRIVER_OK;
}

int cuDevicePrimaryCtxRelease_v2(int ordinal) { return expect(mock.cards[ordinal].contexts-- > 0); }
int cuDevicePrimaryCtxGetState(int ordinal, unsigned *flags, int *is_active) { return DRIVER_OK; }
int cuDevicePrimaryCtxSetFlags_v2(int ordinal, unsigned flags) { return expect(false); }

int cuCtxPushCurrent_v2(void *context) {
  stack[++depth] = (int)((mock_card *)context - mock.cards);
  return DRIVER_OK;
}

int cuCtxPopCurrent_v2(void **context) { return expect(depth-- > 0); }

int cuCtxRecordEvent(void *context, void *event) { return record_event(event, context); }

int cuPointerGetAttribute(void *value, int attribute, const void *pointer) {
  return (*(int *)value = place_of(pointer)) < 0;
}

typedef struct {
  char *log, *ptx;
} link_state;

int cuLinkCreate_v2(unsigned option_count, int *options, void **values, void **link) {
  link_state *state = *link = calloc(1, sizeof *state);
  for (unsigned i = 0; state && i < option_count; i++)
    if (options[i] == CUDA_JIT_ERROR_LOG)
      state->log = values[i];
  mock.open_links++;
  return expect(current() >= 0 && syscall(SYS_gettid) != getpid());
}

int cuLinkAddData_v2(void *link, int type, void *data, size_t bytes, const char *name,
                     unsigned option_count, int *options, void **values) {
  link_state *state = link;
  while (mock.holds_links)
    usleep(1000);
  if (mock.refuses_compiled) {
    snprintf(state->log, 32, "mock log");
    return BAD_PTX;
  }
  state->ptx = strdup(data);
  return expect(bytes == strlen(data) + 1);
}

int cuLinkComplete(void *link, void **image, size_t *bytes) {
  *image = ((link_state *)link)->ptx;
  return DRIVER_OK;
}

int cuLinkDestroy(void *link) {
  free(((link_state *)link)->ptx);
  free(link);
  mock.open_links--;
  return DRIVER_OK;
}
#endif

DRIVER_FUNCTIONS(EXPORT)
