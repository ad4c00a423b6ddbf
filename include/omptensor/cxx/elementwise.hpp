/* The elementwise functions and the operators. Any operand but one may be a number. */
#ifndef OMPTENSOR_CXX_ELEMENTWISE_HPP
#define OMPTENSOR_CXX_ELEMENTWISE_HPP

#include <omptensor/cxx/tensor.hpp>

namespace ot {

#define OT_UNARY(name)                                                                             \
  inline tensor name(tensor x) { return std::move(x).name(); }
#define OT_BINARY(name)                                                                            \
  inline tensor name(operand a, operand b) { return detail::apply(ot_##name, a, b); }
#define OT_TERNARY(name)                                                                           \
  inline tensor name(operand a, operand b, operand c) { return detail::apply(ot_##name, a, b, c); }
#include <omptensor/cxx/operations.inc>
OT_TERNARY(where)
OT_TERNARY(clip)
#undef OT_UNARY
#undef OT_BINARY
#undef OT_TERNARY

#define OT_OPERATOR(symbol, name)                                                                  \
  inline tensor operator symbol(operand a, operand b) { return detail::apply(ot_##name, a, b); }
/* These write into the tensor's memory. */
#define OT_UPDATE(symbol, name)                                                                    \
  inline const tensor &operator symbol(const tensor & x, operand by) {                             \
    x.assign(name(x, std::move(by)));                                                              \
    return x;                                                                                      \
  }
OT_OPERATOR(+, add)
OT_OPERATOR(-, subtract)
OT_OPERATOR(*, multiply)
OT_OPERATOR(/, divide)
OT_OPERATOR(%, fmod)
OT_OPERATOR(==, equal)
OT_OPERATOR(!=, not_equal)
OT_OPERATOR(<, less)
OT_OPERATOR(<=, less_equal)
OT_OPERATOR(>, greater)
OT_OPERATOR(>=, greater_equal)
OT_OPERATOR(&&, logical_and)
OT_OPERATOR(||, logical_or)
OT_OPERATOR(&, bitwise_and)
OT_OPERATOR(|, bitwise_or)
OT_OPERATOR(^, bitwise_xor)
OT_UPDATE(+=, add)
OT_UPDATE(-=, subtract)
OT_UPDATE(*=, multiply)
OT_UPDATE(/=, divide)
#undef OT_OPERATOR
#undef OT_UPDATE

inline tensor operator-(tensor x) { return std::move(x).negative(); }
inline tensor operator!(tensor x) { return std::move(x).logical_not(); }
inline tensor operator~(tensor x) { return std::move(x).bitwise_invert(); }

} // namespace ot

#endif
