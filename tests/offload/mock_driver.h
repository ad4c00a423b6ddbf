/* Stand-ins for libcuda.so.1 and libamdhip64.so.6, built from mock_driver.c. They run no kernel but
   the probe, and record what they are asked.

   MOCK_CUDA and MOCK_HIP list the cards, such as "90,90:full,70" and "gfx1036:integrated,gfx942". A
   card may be integrated, taken, full or refusing. MOCK_INIT_RESULT makes the start fail. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
  char arch[16];
  bool is_integrated, is_taken, is_full, refuses_images;
  atomic_int contexts, streams, allocations, modules, launches;
  atomic_bool was_touched;
} mock_card;

typedef struct {
  int card_count;
  mock_card cards[8];

  /* Set by the test. A busy card's work ends at the next wait. */
  atomic_bool is_busy, holds_links, refuses_compiled, refuses_graphs, gives_zeros;
  atomic_int full_loads; /* so many find no room */

  atomic_int misuses, open_links, events, waits, card_waits, last_error;
  int graphs, graph_launches, graph_kernels; /* the last, of the last launch */
  size_t pinned_bytes;
  void *waiting_stream, *awaited_stream; /* of the last wait for an event */
  bool loaded_ptx;
  const char *launched_name, *launched_code;
  unsigned teams, threads;
  uint32_t first_tile;
  uint64_t first_word; /* of the first argument */

  int (*current)(void); /* -1 with no CUDA context */
  void (*make_current)(int ordinal);
} mock_record;

extern mock_record mock_cuda, mock_hip;

/* For mock_rocr.c. */
void mock_hip_start(void);
void *mock_hip_allocate_on(int ordinal, size_t bytes);
void mock_hip_release(void *data);
int mock_hip_card_of(const void *data);
