/* omptensor: tensors on NVIDIA GPUs, AMD GPUs and the CPU. This header includes the whole API. */
#ifndef OMPTENSOR_OMPTENSOR_H
#define OMPTENSOR_OMPTENSOR_H

#include <omptensor/contract.h>
#include <omptensor/create.h>
#include <omptensor/dlpack.h>
#include <omptensor/elementwise.h>
#include <omptensor/extend.h>
#include <omptensor/fft.h>
#include <omptensor/io.h>
#include <omptensor/linalg.h>
#include <omptensor/move.h>
#include <omptensor/queue.h>
#include <omptensor/random.h>
#include <omptensor/record.h>
#include <omptensor/reduce.h>
#include <omptensor/scatter.h>
#include <omptensor/select.h>
#include <omptensor/sort.h>
#include <omptensor/special.h>
#include <omptensor/tensor.h>
#include <omptensor/types.h>
#include <omptensor/views.h>
#include <omptensor/windows.h>

#endif
