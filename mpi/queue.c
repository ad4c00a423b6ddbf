#include <omptensor/mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

ot_queue *ot_mpi_queue_open(MPI_Comm comm) {
  MPI_Comm node;
  int place = 0;
  if (MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node) == MPI_SUCCESS) {
    MPI_Comm_rank(node, &place);
    MPI_Comm_free(&node);
  }
  const char *named = getenv("OMPTENSOR_DEVICE");
  int is_open = !named || !*named || !strcmp(named, "auto") || !strcmp(named, "gpu");
  int64_t gpus = is_open ? ot_gpu_count() : 0;
  if (!gpus)
    return ot_queue_open(NULL);
  char device[32];
  snprintf(device, sizeof device, "gpu:%d", (int)(place % gpus));
  return ot_queue_open(device);
}
