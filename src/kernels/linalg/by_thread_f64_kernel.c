#define REAL double
#define OF_REAL(name) name##d
#include "kernels/linalg/by_thread.h"

CAP_REGISTERS(168);

static void matrices_by_thread_f64_region(const void *plan, uint32_t first_tile, int teams,
                                          int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  work_by_thread(plan, first_tile + ot_team());
}

const kernel thread_matrices_f64_kernel = {"matrices_by_thread_f64", matrices_by_thread_f64_region,
                                           MATRIX_THREADS};
