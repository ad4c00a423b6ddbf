#include "kernels/copy/displace.h"
#include "base/dtype.h"
#include "kernel_shapes.h"

void narrow(view *v, int axis, int64_t start, int64_t length) {
  v->layout.offset += start * v->layout.strides[axis];
  v->layout.dims[axis] = length;
}

int first_short_axis(const copy_batch *batch, const view *v) {
  int axis = v->layout.rank;
  int64_t bytes = dtype_size(v->dtype);
  if (element_count(&v->layout) * bytes < batch->stream->tuning.copy.min_tiled_bytes)
    return axis;
  while (axis && (bytes *= v->layout.dims[axis - 1]) <= batch->stream->tuning.copy.max_tiled_row)
    axis--;
  return axis;
}

bool add_in_tiles(copy_batch *batch, const view *from, const view *to, const axis_change *changes,
                  const char *filler) {
  tiled_outcome outcome =
      batch->failed ? TILED_FAILED
                    : rearrange_view(batch->stream, from, to, changes, filler, batch->error);
  batch->failed = outcome == TILED_FAILED;
  return outcome != TILED_DECLINED;
}
