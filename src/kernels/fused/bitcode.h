/* What the files that are built to bitcode share with the IR that print_ir.c writes. */
#pragma once

#include "base/element.h"

/* An element, in a type that every target passes in the same way. */
typedef uint64_t ir_value __attribute__((ext_vector_type(2)));

#pragma omp begin declare target

OT_INLINE element from_ir(ir_value x) { return (element){x.x, x.y}; }
OT_INLINE ir_value to_ir(element x) { return (ir_value){x.low, x.high}; }

#pragma omp end declare target
