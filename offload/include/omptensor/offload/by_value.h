/* On AMD, Clang 19 passes a large struct of C as if it lay in private memory, wherever it is. */
#ifndef OMPTENSOR_OFFLOAD_BY_VALUE_H
#define OMPTENSOR_OFFLOAD_BY_VALUE_H

/* Declares `name`, a type for parameters that takes a `type` and makes the caller copy it first.
   `members` declares the same members as the type has. OT_VALUE_OF gives the type again. */
#ifdef __cplusplus
#define OT_BY_VALUE(name, type, members) typedef type name
#define OT_VALUE_OF(parameter) (parameter)
#else
#define OT_BY_VALUE(name, type, members)                                                           \
  typedef union __attribute__((transparent_union)) {                                               \
    type value;                                                                                    \
    members;                                                                                       \
  } name
#define OT_VALUE_OF(parameter) ((parameter).value)
#endif

#endif
