/* libomptarget, which launches the program's own regions and, with stock launches, ours. It works
   on the memory that the driver gave us. */
#pragma once

#include "backend.h"

/* Whether the program or a library of it registers device images. */
bool program_has_regions(void);
/* False in a program that has not linked it, until a stream with stock launches opens. */
bool has_omptarget(void);
/* The number that stands for the host in a `device` clause. */
int initial_omp_device(void);
/* The card's number there, or -1 with the cause and the cure. The card is open. */
int find_omp_device(struct card *c, failure *error);

/* Opens libomptarget, and gives it the library's images for the stream's card. */
bool prepare_stock_launches(stream *s, failure *error);
/* Returns once the kernel has ended. The work before it must have. */
bool launch_stock(const struct card *c, const region_call *call);
