#include "graphs.h"
#include "gpu_backend.h"

bool begin_graph(stream *s) {
  if (!s->card || !s->backend->loader)
    return false;
  int entered = enter_card(s->card);
  s->draft = (graph_draft){0};
  if (handled(s->card->driver, driver_calls(s)->create_graph(&s->draft.graph, 0)))
    s->draft.graph = NULL;
  leave_card(s->card, entered);
  return s->draft.graph;
}

void add_graph_node(stream *s, void *function, int teams, int threads, void **parameters) {
  graph_draft *d = &s->draft;
  kernel_node node =
      s->card->driver->describe_node(function, (unsigned)teams, (unsigned)threads, parameters);
  void *previous = d->last_node;
  if (!d->has_failed)
    d->has_failed =
        handled(s->card->driver, driver_calls(s)->add_kernel_node(&d->last_node, d->graph,
                                                                  previous ? &previous : NULL,
                                                                  previous != NULL, &node));
}

void *end_graph(stream *s) {
  const driver *d = s->card->driver;
  void *graph = NULL;
  int entered = enter_card(s->card);
  if (s->draft.has_failed || handled(d, d->call.instantiate_graph(&graph, s->draft.graph, 0)))
    graph = NULL;
  handled(d, d->call.destroy_draft(s->draft.graph));
  leave_card(s->card, entered);
  s->draft.graph = NULL;
  return graph;
}

void launch_graph(stream *s, void *graph) {
  int entered = enter_card(s->card);
  check_driver(s, driver_calls(s)->launch_graph(graph, s->native), "launch a graph");
  leave_card(s->card, entered);
}

void destroy_graph(stream *s, void *graph) {
  if (!graph)
    return;
  s->backend->wait(s);
  int entered = enter_card(s->card);
  handled(s->card->driver, driver_calls(s)->destroy_graph(graph));
  leave_card(s->card, entered);
}
