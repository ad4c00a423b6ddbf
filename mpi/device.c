/* Which device a rank takes, and whether MPI can reach its memory. */
#include "device.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Open MPI's and MPICH's. Another MPI has none. */
__attribute__((weak)) int MPIX_Query_cuda_support(void);
__attribute__((weak)) int MPIX_Query_rocm_support(void);
__attribute__((weak)) int MPIX_Query_hip_support(void);

static int answers_yes(int (*query)(void)) { return query && query() == 1; }

int32_t ot_mpi_is_direct(const ot_queue *q) {
  const char *forced = getenv("OMPTENSOR_MPI"), *name = ot_queue_device_name(q);
  if (forced && (!strcmp(forced, "device") || !strcmp(forced, "host")))
    return *forced == 'd';
  if (strstr(name, "(sm_"))
    return answers_yes(MPIX_Query_cuda_support);
  if (strstr(name, "(gfx"))
    return answers_yes(MPIX_Query_rocm_support) || answers_yes(MPIX_Query_hip_support);
  return !strcmp(name, "cpu");
}

void omptensor_mpi_device(char *name, MPI_Fint handle) {
  MPI_Comm node;
  int place = 0;
  if (MPI_Comm_split_type(MPI_Comm_f2c(handle), MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node) ==
      MPI_SUCCESS) {
    MPI_Comm_rank(node, &place);
    MPI_Comm_free(&node);
  }
  const char *named = getenv("OMPTENSOR_DEVICE");
  int is_open = !named || !*named || !strcmp(named, "auto") || !strcmp(named, "gpu");
  int64_t gpus = is_open ? ot_gpu_count() : 0;
  *name = 0;
  if (gpus)
    snprintf(name, DEVICE_NAME_BYTES, "gpu:%d", (int)(place % gpus));
}

ot_queue *ot_mpi_queue_open(MPI_Comm comm) {
  char name[DEVICE_NAME_BYTES];
  omptensor_mpi_device(name, MPI_Comm_c2f(comm));
  return ot_queue_open(*name ? name : NULL);
}
