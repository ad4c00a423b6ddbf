#include "base/dtype.h"
#include "cpu/float_mode.h"

#include <omptensor/device/half.h>

int64_t ot_dtype_size(ot_dtype dtype) { return is_dtype(dtype) ? (int64_t)dtype_size(dtype) : -1; }

const char *ot_dtype_name(ot_dtype dtype) { return dtype_name(dtype); }

const char *ot_version(void) { return OT_VERSION; }

const char *ot_status_name(ot_status status) {
  static const char *const names[] = {"ok",        "bad argument", "stale",       "out of memory",
                                      "I/O error", "no device",    "device lost", "interrupted"};
  return status >= OT_OK && status <= OT_INTERRUPTED ? names[status] : "unknown";
}

void ot_f16_from_f32(ot_f16 *to, const float *from, int64_t count) {
  USE_DEFAULT_FLOATS;
  for (int64_t i = 0; to && from && i < count; i++)
    to[i] = ot_round_f16_portable(from[i]);
}

void ot_f16_from_f64(ot_f16 *to, const double *from, int64_t count) {
  USE_DEFAULT_FLOATS;
  for (int64_t i = 0; to && from && i < count; i++)
    to[i] = ot_round_f16_portable(ot_round_to_odd(from[i]));
}

void ot_f16_to_f32(float *to, const ot_f16 *from, int64_t count) {
  USE_DEFAULT_FLOATS;
  for (int64_t i = 0; to && from && i < count; i++)
    to[i] = ot_widen_f16_portable(from[i]);
}

void ot_bf16_from_f32(ot_bf16 *to, const float *from, int64_t count) {
  USE_DEFAULT_FLOATS;
  for (int64_t i = 0; to && from && i < count; i++)
    to[i] = ot_round_bf16_portable(from[i]);
}

void ot_bf16_from_f64(ot_bf16 *to, const double *from, int64_t count) {
  USE_DEFAULT_FLOATS;
  for (int64_t i = 0; to && from && i < count; i++)
    to[i] = ot_round_bf16_portable(ot_round_to_odd(from[i]));
}

void ot_bf16_to_f32(float *to, const ot_bf16 *from, int64_t count) {
  USE_DEFAULT_FLOATS;
  for (int64_t i = 0; to && from && i < count; i++)
    to[i] = ot_widen_bf16(from[i]);
}
