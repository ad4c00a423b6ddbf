#include "graph/map_node.h"

const node_kind map_kind = {0};

bool is_elementwise(const storage *st) { return st->producer && st->producer->kind == &map_kind; }
