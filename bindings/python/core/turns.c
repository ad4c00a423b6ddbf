/* Threads take a device in the order in which they ask. With no rival, that costs no atomic. */
#include "core.h"

#include <semaphore.h>
#include <time.h>

enum { SIGNAL_CHECK_NS = 50000000, NS = 1000000000 };

typedef struct waiter {
  struct waiter *next;
  unsigned long thread;
  sem_t granted;
} waiter;

static void sleep_on(waiter *w) {
  struct timespec until;
  clock_gettime(CLOCK_REALTIME, &until);
  until.tv_nsec += SIGNAL_CHECK_NS;
  until.tv_sec += until.tv_nsec / NS;
  until.tv_nsec %= NS;
  PyThreadState *state = PyEval_SaveThread();
  sem_timedwait(&w->granted, &until);
  PyEval_RestoreThread(state);
}

/* It is out of the line while a signal's handler runs, since that may ask for the device too. */
static bool wait_in_line(device *d, unsigned long thread) {
  waiter w = {.thread = thread}, **link = &d->waiters;
  while (*link)
    link = &(*link)->next;
  *link = &w;
  sem_init(&w.granted, 0, 0);
  sleep_on(&w);
  sem_destroy(&w.granted);
  for (link = &d->waiters; *link; link = &(*link)->next)
    if (*link == &w) {
      *link = w.next;
      break;
    }
  return d->owner == thread || !PyErr_CheckSignals();
}

bool take_turn(device *d) {
  if (d->is_forked) {
    PyErr_SetString(PyExc_RuntimeError, "this device was in use before a fork, which it does not "
                                        "survive; start processes with 'spawn' or 'forkserver'");
    return false;
  }
  unsigned long thread = PyThread_get_thread_ident();
  while (d->owner && d->owner != thread)
    if (!wait_in_line(d, thread))
      return false;
  d->owner = thread;
  d->depth++;
  return true;
}

static void free_array(array *x) {
  PyTypeObject *type = Py_TYPE(&x->base);
  Py_DECREF(&x->device->base);
  ((freefunc)PyType_GetSlot(type, Py_tp_free))(x);
  Py_DECREF((PyObject *)type);
}

void end_turn(device *d) {
  for (array *x; d->depth == 1 && (x = d->dropped);) {
    d->dropped = x->next_dropped;
    ot_release(x->tensor);
    free_array(x);
  }
  if (--d->depth)
    return;
  waiter *next = d->waiters;
  d->owner = next ? next->thread : 0;
  if (next) {
    d->waiters = next->next;
    sem_post(&next->granted);
  }
}

void drop_array(array *x) {
  device *d = x->device;
  if (d->is_forked) {
    free_array(x);
  } else if (d->owner && d->owner != PyThread_get_thread_ident()) {
    x->next_dropped = d->dropped;
    d->dropped = x;
  } else {
    take_turn(d);
    ot_release(x->tensor);
    end_turn(d);
    free_array(x);
  }
}

void forget_other_threads(device *d) {
  d->waiters = NULL;
  d->is_forked |= d->is_gpu || (d->owner && d->owner != PyThread_get_thread_ident());
}
