/* The parameters and constants are those of hipSOLVER's hipsolver-dense.h and hipsolver-types.h. It
   has never been run. */
#include "card_solver.h"

const solver_library hipsolver = {
    "hipSOLVER",        "hipsolverDn", "libhipsolver.so", {"1", "0"},      "ROCM_PATH",
    "/opt/rocm",        "/lib/",       .lower = 122,      .as_it_is = 111, .values_only = 201,
    .with_vectors = 202};
