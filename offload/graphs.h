/* A CUDA or HIP graph of launches in a row. It is built node by node: capturing the stream would
   make any other thread's wait for the card fail meanwhile. */
#pragma once

#include "stream.h"

/* False if the stream has no graphs. Else its launches become nodes, and do not run, until
   end_graph. */
bool begin_graph(stream *s);
/* NULL if the driver refused any of it, which does not lose the device. */
void *end_graph(stream *s);
void launch_graph(stream *s, void *graph);
/* Takes NULL. It waits for the stream. */
void destroy_graph(stream *s, void *graph);

/* For the back end, with the card entered. */
void add_graph_node(stream *s, void *function, int teams, int threads, void **parameters);
