/* The dtype that a C type stands for. */
#ifndef OMPTENSOR_DEVICE_DTYPE_OF_H
#define OMPTENSOR_DEVICE_DTYPE_OF_H

#include <omptensor/device/complex.h>
#include <omptensor/types.h>

/* A constant. Any other type is a compile error. */
#define OT_DTYPE_OF(type)                                                                          \
  (__extension__ _Generic(*(type *)0,                                                              \
       bool: OT_BOOL,                                                                              \
       int8_t: OT_I8,                                                                              \
       int16_t: OT_I16,                                                                            \
       int32_t: OT_I32,                                                                            \
       long: OT_I64,                                                                               \
       long long: OT_I64,                                                                          \
       uint8_t: OT_U8,                                                                             \
       uint16_t: OT_U16,                                                                           \
       uint32_t: OT_U32,                                                                           \
       unsigned long: OT_U64,                                                                      \
       unsigned long long: OT_U64,                                                                 \
       ot_f16: OT_F16,                                                                             \
       _Float16: OT_F16,                                                                           \
       ot_bf16: OT_BF16,                                                                           \
       float: OT_F32,                                                                              \
       double: OT_F64,                                                                             \
       float _Complex: OT_C64,                                                                     \
       double _Complex: OT_C128,                                                                   \
       ot_c128: OT_C128))

#endif
