/* The ops of access.h, as a formula calls them. `u` is one of the thread's vectors, and `at` is
   where the plan has the operand's address. */
#include "kernels/fused/bitcode.h"
#include "kernels/fused/frame.h"

#pragma omp begin declare target

/* Compiled lanes do all passes at once. */
OT_INLINE bool is_in_pass(const frame *f, uint32_t pass) { return OT_SIMT || f->row.pass == pass; }

ir_value op_constant(const frame *f, uint32_t at, uint32_t size) {
  return to_ir(plan_constant(f->plan, at, size));
}

/* Gives `x`, in a way that no compiler sees through: a compiled kernel's plan has no instructions.
 */
ir_value op_hide(const frame *f, ir_value x, uint32_t size) {
  uint64_t zero = f->plan->instruction_count, zeros = size > 4 ? zero << 32 | zero : zero;
  return x ^ (ir_value) { size > 2 ? zeros : (uint16_t)zero, size > 8 ? zeros : 0 };
}

int64_t op_offset(const frame *f, uint32_t u, uint32_t lane, uint32_t access, uint32_t rank,
                  uint32_t is_wide, uint32_t strides_at) {
  return find_offset(f->plan, place_of_lane(f->places[u], lane), (access_kind)access, rank, is_wide,
                     strides_at);
}

int64_t op_offset_of_lane(const frame *f, int64_t offset, uint32_t access, uint32_t strides_at,
                          uint32_t lane) {
  return offset_of_lane(f->plan, offset, (access_kind)access, strides_at, lane);
}

int64_t op_add_index(int64_t offset, ir_value index) { return offset + (int64_t)index.x; }

ir_value op_unpack(chunk c, uint32_t size, uint32_t lane) {
  return to_ir(get_element(c, size, lane));
}

chunk op_pack(chunk c, ir_value x, uint32_t size, uint32_t lane) {
  return put_element(c, size, lane, from_ir(x));
}

ir_value op_load(const frame *f, uint32_t at, int64_t offset, uint32_t size) {
  return to_ir(load_element(plan_word(f->plan, at), offset, size));
}

ir_value op_position(const frame *f, uint32_t at, int64_t offset, uint32_t size) {
  (void)size;
  return to_ir(from_bits(plan_word(f->plan, at) + (uint64_t)offset));
}

ir_value op_random(const frame *f, uint32_t at, int64_t offset, uint32_t size) {
  return to_ir(random_element(f->plan, at, offset, size));
}

chunk op_load_vector(const frame *f, uint32_t u, uint32_t at, int64_t offset, uint32_t size,
                     uint32_t width, uint32_t has_tail) {
  return load_vector(f->places[u], plan_word(f->plan, at), offset, size, width, has_tail);
}

chunk op_random_vector(const frame *f, uint32_t u, uint32_t at, int64_t offset, uint32_t size,
                       uint32_t width, uint32_t straddles) {
  (void)u;
  return random_vector(f->plan, at, offset, size, width, straddles);
}

void op_store(const frame *f, uint32_t u, uint32_t at, int64_t offset, uint32_t size, uint32_t pass,
              ir_value x) {
  if (is_in_pass(f, pass))
    store_element(f->places[u], plan_word(f->plan, at), offset, size, from_ir(x));
}

void op_store_per_row(const frame *f, uint32_t u, uint32_t at, int64_t offset, uint32_t size,
                      uint32_t pass, ir_value x) {
  if (!OT_SIMT || !(ot_thread() & ((1U << f->row.group_bits) - 1)))
    op_store(f, u, at, offset, size, pass, x);
}

void op_report(const frame *f, uint32_t u, uint32_t lane, uint32_t at, uint32_t pass, ir_value x) {
  if (is_in_pass(f, pass))
    report_element(place_of_lane(f->places[u], lane), plan_word(f->plan, at), from_ir(x));
}

void op_store_vector(const frame *f, uint32_t u, uint32_t at, int64_t offset, uint32_t size,
                     uint32_t width, uint32_t has_tail, chunk c) {
  store_vector(f->places[u], plan_word(f->plan, at), offset, size, width, has_tail, c);
}

void op_store_in_tile(const frame *f, uint32_t u, uint32_t at, uint32_t size, ir_value x) {
  store_element_in_tile(f->places[u], f->tile + (uint32_t)plan_word(f->plan, at), size, from_ir(x));
}

void op_store_vector_in_tile(const frame *f, uint32_t u, uint32_t at, uint32_t size, uint32_t width,
                             chunk c) {
  store_vector_in_tile(f->places[u], f->tile + (uint32_t)plan_word(f->plan, at), size, width, c);
}

#pragma omp end declare target
