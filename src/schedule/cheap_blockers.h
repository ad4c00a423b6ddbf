/* A stencil's flux looks costly while the state that it is made from is pending. */
#pragma once

#include "schedule/builder.h"

/* A blocker that is a few elementwise ops on costly results, which others read too, gives way to
   those. The next try judges it by its own work. If there are more blockers than the list has, a
   cheap one gives way to any other. */
void replace_cheap_blockers(builder *b, bool stops_short);
