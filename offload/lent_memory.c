#include "lent_memory.h"
#include "events.h"
#include "gpu_backend.h"

#include <stdlib.h>

/* The host may run far ahead of the card, and must not hold back all the producer's memory. A few
   always may wait, so that the card has work while the host does. */
enum { FEW_RETIRING = 2, MAX_RETIRING = 256, MAX_RETIRING_BYTES = 256 << 20 };
/* What a returned block counts for at least, which bounds their number. */
enum { MIN_RETURNED_BYTES = 1 << 20 };

typedef struct return_list {
  int64_t holders; /* the stream while it is open, and each export */
  bool is_open;
  block *blocks;
  size_t bytes;
} return_list;

static pthread_mutex_t returns_lock = PTHREAD_MUTEX_INITIALIZER;

struct lent_memory {
  atomic_long holders;
  void (*release)(void *context);
  void *context;
  size_t bytes;
  /* While it is retiring. */
  lent_memory *next;
  void *mark;
  /* Of an export. The CPU's has no card or list of returns. */
  block *block;
  void *allocation;
  const card *card;
  return_list *returns;
};

lent_memory *new_lent_memory(void (*release)(void *context), void *context, size_t bytes,
                             failure *error) {
  lent_memory *m = malloc(sizeof *m);
  if (m)
    *m = (lent_memory){.holders = 1, .release = release, .context = context, .bytes = bytes};
  else
    fail_host_memory(error);
  return m;
}

/* Under the lock. */
static void leave_returns(return_list *returns) {
  if (!--returns->holders)
    free(returns);
}

static bool return_block(return_list *returns, block *b) {
  pthread_mutex_lock(&returns_lock);
  bool is_open = returns->is_open;
  if (is_open) {
    b->next_idle = returns->blocks;
    returns->blocks = b;
    returns->bytes += b->bytes > MIN_RETURNED_BYTES ? b->bytes : MIN_RETURNED_BYTES;
  }
  leave_returns(returns);
  pthread_mutex_unlock(&returns_lock);
  return is_open;
}

static void release_export(void *context) {
  const lent_memory *m = context;
  if (m->returns && return_block(m->returns, m->block))
    return;
  if (m->card) {
    await_card(m->card);
    int entered = enter_card(m->card);
    handled(m->card->driver, m->card->driver->call.release(m->allocation));
    leave_card(m->card, entered);
  } else {
    cpu_backend.release(NULL, m->allocation);
  }
  free(m->block);
}

static bool open_returns(stream *s, failure *error) {
  if (!s->card || s->lent.returned)
    return true;
  if (!(s->lent.returned = malloc(sizeof(return_list))))
    return fail_host_memory(error);
  *s->lent.returned = (return_list){.holders = 1, .is_open = true};
  return true;
}

lent_memory *lend_block(stream *s, block *b, failure *error) {
  lent_memory *m = open_returns(s, error) ? new_lent_memory(release_export, NULL, 0, error) : NULL;
  if (!m)
    return NULL;
  m->context = m;
  m->block = b;
  m->allocation = pool_disown(s, b);
  m->card = s->card;
  if ((m->returns = s->lent.returned)) {
    pthread_mutex_lock(&returns_lock);
    m->returns->holders++;
    pthread_mutex_unlock(&returns_lock);
  }
  return m;
}

lent_memory *hold_lent_memory(lent_memory *m) {
  if (m)
    atomic_fetch_add(&m->holders, 1);
  return m;
}

void release_lent_memory(lent_memory *m) {
  if (!m || atomic_fetch_sub(&m->holders, 1) > 1)
    return;
  m->release(m->context);
  free(m);
}

void retire_lent_memory(stream *s, lent_memory *m) {
  lending *state = &s->lent;
  /* An export can only come back to this stream, or be freed after it has closed. */
  m->mark = m->block ? NULL : mark_stream(s);
  lent_memory **link = m->mark && state->retiring ? &state->last_retiring->next : &state->retiring;
  if (!(m->next = *link))
    state->last_retiring = m;
  *link = m;
  state->retiring_count++;
  state->retiring_bytes += m->bytes;
}

lent_memory *next_retired(stream *s, bool should_wait) {
  lending *state = &s->lent;
  lent_memory *m = state->retiring;
  should_wait |=
      state->retiring_count > MAX_RETIRING ||
      (state->retiring_count > FEW_RETIRING && state->retiring_bytes > MAX_RETIRING_BYTES);
  if (!m || !finish_mark(s, m->mark, should_wait))
    return NULL;
  state->retiring = m->next;
  state->retiring_count--;
  state->retiring_bytes -= m->bytes;
  return m;
}

static bool take_returns(stream *s, size_t allowance, bool is_closing) {
  return_list *returns = s->lent.returned;
  if (!returns)
    return false;
  pthread_mutex_lock(&returns_lock);
  block *b = returns->bytes > allowance ? returns->blocks : NULL;
  if (b) {
    returns->blocks = NULL;
    returns->bytes = 0;
  }
  if (is_closing) {
    returns->is_open = false;
    leave_returns(returns);
    s->lent.returned = NULL;
  }
  pthread_mutex_unlock(&returns_lock);
  if (!b)
    return false;
  stream_follow_card(s);
  for (block *next; b; b = next) {
    next = b->next_idle;
    pool_adopt(s, b);
  }
  return true;
}

bool take_back_exports(stream *s, size_t allowance) { return take_returns(s, allowance, false); }

void stop_taking_back_exports(stream *s) { take_returns(s, 0, true); }
