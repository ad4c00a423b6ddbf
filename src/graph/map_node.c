#include "graph/map_node.h"

const node_kind map_kind = {0};
