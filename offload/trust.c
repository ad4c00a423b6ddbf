#include "trust.h"
#include "card.h"

#include <pthread.h>

bool is_compiler_trusted(const stream *s) { return !s->card || s->card->trust == COMPILER_TRUSTED; }

const char *why_distrusted(const stream *s) {
  return s->card && s->card->trust == COMPILER_DISTRUSTED ? s->card->why_distrusted : NULL;
}

void conclude_trial(card *c, const char *fault) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&lock);
  if (c->trust == COMPILER_UNTRIED && fault) {
    snprintf(c->why_distrusted, sizeof c->why_distrusted,
             "the first compiled kernel failed: %.350s", fault);
    fprintf(stderr, "omptensor: on %s, %s. Fused ops will be interpreted there, and slow.\n",
            c->name, c->why_distrusted);
  }
  if (c->trust == COMPILER_UNTRIED)
    c->trust = fault ? COMPILER_DISTRUSTED : COMPILER_TRUSTED;
  pthread_mutex_unlock(&lock);
}
