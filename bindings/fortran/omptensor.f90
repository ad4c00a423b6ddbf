! omptensor for Fortran: arrays on a device, with Fortran's operators and intrinsics, and beneath
! them every C function under its own name.
module omptensor
  use omptensor_transfer
  use omptensor_handles, only: ot_queue, ot_array, ot_open, ot_close, ot_wait, ot_handle_of, &
    ot_tensor_of, ot_array_of
  use omptensor_elementwise
  use omptensor_shapes
  use omptensor_reductions
  use omptensor_sorting
  use omptensor_fft
  use omptensor_linalg
  use omptensor_files
  implicit none
  private :: reversed
end module
