/* Handles, dtypes, statuses, flags and the list macros. Every numeric value here is permanent. */
#ifndef OMPTENSOR_TYPES_H
#define OMPTENSOR_TYPES_H

#include <stddef.h>
#include <stdint.h>

/* clang-format off */
#ifdef __cplusplus
#define OT_BEGIN_C extern "C" {
#define OT_END_C }
#else
#define OT_BEGIN_C
#define OT_END_C
#endif
/* clang-format on */

OT_BEGIN_C

#define OT_VERSION "0.1.0"
#define OT_MAX_RANK 16

typedef struct ot_queue ot_queue;
typedef struct ot_scope ot_scope;
typedef struct ot_tensor ot_tensor;

/* A bool is one byte, 0 or 1. A complex number is its real part, then its imaginary part. */
typedef int32_t ot_dtype;
enum {
  OT_BOOL = 1,
  OT_I8 = 2,
  OT_I16 = 3,
  OT_I32 = 4,
  OT_I64 = 5,
  OT_U8 = 6,
  OT_U16 = 7,
  OT_U32 = 8,
  OT_U64 = 9,
  OT_F16 = 10,
  OT_BF16 = 11,
  OT_F32 = 12,
  OT_F64 = 13,
  OT_C64 = 14,
  OT_C128 = 15
};

typedef int32_t ot_status;
enum {
  OT_OK = 0,
  OT_BAD_ARGUMENT = 1,
  OT_STALE = 2, /* the result's inputs were overwritten before it was evaluated */
  OT_OUT_OF_MEMORY = 3,
  OT_IO_ERROR = 4, /* a file cannot be read or written, or is malformed */
  OT_NO_DEVICE = 5,
  OT_DEVICE_LOST = 6, /* the device failed; the queue is of no further use */
  OT_INTERRUPTED = 7  /* see ot_queue_interrupt_when */
};

/* A flag that a call does not take is an error. */
enum {
  OT_KEEP_DIMS = 0x100,
  OT_COPY = 0x200,
  OT_EXCLUSIVE = 0x400,
  OT_REVERSE = 0x800,
  OT_FLAT = 0x1000,
  OT_WRITE = 0x2000,
  OT_THIN = 0x4000,
  OT_UPPER = 0x8000,
  OT_NO_WAIT = 0x10000,
  OT_RIGHT = 0x20000,
  OT_ANY_ORDER = 0x40000,
  OT_UNIT_DIAGONAL = 0x80000
};

/* How a scatter joins an update to what is there, or a segment's elements to each other. */
typedef int32_t ot_combine;
enum {
  OT_COMBINE_SET = 1,
  OT_COMBINE_ADD = 2,
  OT_COMBINE_MULTIPLY = 3,
  OT_COMBINE_MAX = 4,
  OT_COMBINE_MIN = 5
};

typedef struct ot_f16 {
  uint16_t bits;
} ot_f16;

typedef struct ot_bf16 {
  uint16_t bits;
} ot_bf16;

/* Host conversions of `count` values. Narrowing rounds once, to nearest even. */
void ot_f16_from_f32(ot_f16 *to, const float *from, int64_t count);
void ot_f16_from_f64(ot_f16 *to, const double *from, int64_t count);
void ot_f16_to_f32(float *to, const ot_f16 *from, int64_t count);
void ot_bf16_from_f32(ot_bf16 *to, const float *from, int64_t count);
void ot_bf16_from_f64(ot_bf16 *to, const double *from, int64_t count);
void ot_bf16_to_f32(float *to, const ot_bf16 *from, int64_t count);

/* Bytes in one element, or -1 if `dtype` is none. */
int64_t ot_dtype_size(ot_dtype dtype);
/* Static strings such as "f32" and "bad argument"; "unknown" for any other value. */
const char *ot_dtype_name(ot_dtype dtype);
const char *ot_status_name(ot_status status);
/* The OT_VERSION that the library was built with. */
const char *ot_version(void);

OT_END_C

/* Each of these stands for two arguments, a pointer and a count. A list lives until the end of the
   call that it is written in. */
#define OT_NONE NULL, 0
#define OT_ALL_AXES NULL, -1

#ifdef __cplusplus
namespace ot_detail {
template <typename T, size_t N> struct list {
  T items[N];
  const T *data() const { return items; }
};
template <typename T, typename... A> list<T, sizeof...(A)> make_list(A... items) {
  return {{static_cast<T>(items)...}};
}
template <typename... A> char (&count(A...))[sizeof...(A)];
} // namespace ot_detail
#define OT_LIST_OF(type, ...)                                                                      \
  ot_detail::make_list<type>(__VA_ARGS__).data(),                                                  \
      static_cast<int64_t>(sizeof(ot_detail::count(__VA_ARGS__)))
#else
#define OT_LIST_OF(type, ...)                                                                      \
  (type const[]){__VA_ARGS__}, (int64_t)(sizeof((type const[]){__VA_ARGS__}) / sizeof(type))
#endif
#define OT_LIST(...) OT_LIST_OF(int64_t, __VA_ARGS__)
#define OT_TENSORS(...) OT_LIST_OF(ot_tensor *, __VA_ARGS__)

#endif
