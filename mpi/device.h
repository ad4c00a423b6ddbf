#pragma once

#include <omptensor/mpi.h>

enum { DEVICE_NAME_BYTES = 32 };

/* Writes the name of this rank's GPU, as ot_mpi_queue_open chooses it, or "" for the default. */
void omptensor_mpi_device(char *name, MPI_Fint handle);
