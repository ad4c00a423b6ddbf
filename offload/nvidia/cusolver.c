#include "card_solver.h"

const solver_library cusolver = {"cuSOLVER",    "cusolverDn",      "libcusolver.so", {"12", "11"},
                                 "CUDA_HOME",   "/usr/local/cuda", "/lib64/",        .lower = 0,
                                 .as_it_is = 0, .values_only = 0,  .with_vectors = 1};
