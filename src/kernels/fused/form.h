/* Chooses between the forms of a kernel, which all give the same bits, and launches one. */
#pragma once

#include "kernels/fused/formula.h"
#include "specialise.h"

typedef struct {
  const kernel *interpreted; /* has the name and the threads of every form */
  int min_teams;
  int64_t elements;
  bool has_prebuilt; /* the build has instantiated this formula */
} form_request;

typedef struct {
  specialised_kernel *specialised;
  const char *why; /* there is none */
  bool may_arrive;
  kernel_request request; /* if so */
} form;

/* Both take a formula that is encoded, and whose key has the shell. */
kernel_request request_kernel(const stream *s, formula *f, const form_request *request);
/* If this gives a specialised kernel, the key has its geometry, and launch_form must follow. */
bool choose_form(stream *s, formula *f, const form_request *request, form *chosen, failure *error);
/* Launches the specialised kernel, or else the interpreter. `strategy` is for the trace, or NULL.
 */
bool launch_form(stream *s, formula *f, const kernel *interpreted, const form *chosen,
                 int64_t tiles, const char *strategy, failure *error);
/* It follows a launch that succeeded. If that was recorded, and interpreted, its replays take the
   specialised kernel once there is one. That has so many tiles, and the formula's plan. */
void offer_to_tape(stream *s, formula *f, const form *chosen, int64_t tiles);
/* All of the above, for a shell whose tiles do not depend on the form. */
bool launch_shell(stream *s, formula *f, const kernel *interpreted, int min_teams, int64_t tiles,
                  const char *strategy, failure *error);
/* find_specialised, for a kernel that is used only once the card's first one has been checked. */
bool find_form(stream *s, const kernel_request *request, specialised_kernel **found,
               const char **why, failure *error);
