/* A thread has unroll * vector_width elements. Element j of instruction i is named %vi.j. */
#include "kernels/fused/print_ir.h"
#include "kernel_shapes.h"
#include "kernels/fused/formula.h"

#include <stdarg.h>

#define VALUE "<2 x i64>"
#define CHUNK "<4 x i32>"

/* A letter for the result, and one for each parameter after the frame, if it takes that: `i` an
   integer, `o` an offset, `v` a value, `c` a chunk, `-` nothing. */
typedef struct {
  const char *name;
  char result;
  bool takes_frame;
  const char *parameters;
} callee;

enum {
  CONSTANT,
  HIDE,
  OFFSET,
  OFFSET_OF_LANE,
  ADD_INDEX,
  UNPACK,
  PACK,
  HIGH_HALF,
  LOAD,
  POSITION,
  RANDOM,
  LOAD_VECTOR,
  RANDOM_VECTOR,
  STORE,
  STORE_VECTOR,
  STORE_IN_TILE,
  STORE_VECTOR_IN_TILE,
  STORE_PER_ROW,
  REPORT,
  ROW_COMBINE,
  ROW_MASK,
  ROW_THREADS,
  ROW_OPERAND,
  ROW_RESULT,
  CALLEE_COUNT
};

static const callee callees[CALLEE_COUNT] = {
    [CONSTANT] = {"op_constant", 'v', true, "ii"},
    [HIDE] = {"op_hide", 'v', true, "vi"},
    [OFFSET] = {"op_offset", 'o', true, "iiiiii"},
    [OFFSET_OF_LANE] = {"op_offset_of_lane", 'o', true, "oiii"},
    [UNPACK] = {"op_unpack", 'v', false, "cii"},
    [PACK] = {"op_pack", 'c', false, "cvii"},
    [HIGH_HALF] = {"op_high_half", 'v', false, "v"},
    [LOAD] = {"op_load", 'v', true, "ioi"},
    [POSITION] = {"op_position", 'v', true, "ioi"},
    [RANDOM] = {"op_random", 'v', true, "ioi"},
    [LOAD_VECTOR] = {"op_load_vector", 'c', true, "iioiii"},
    [RANDOM_VECTOR] = {"op_random_vector", 'c', true, "iioiii"},
    [STORE] = {"op_store", '-', true, "iioiiv"},
    [STORE_PER_ROW] = {"op_store_per_row", '-', true, "iioiiv"},
    [REPORT] = {"op_report", '-', true, "iiiiv"},
    [ADD_INDEX] = {"op_add_index", 'o', false, "ov"},
    [ROW_COMBINE] = {"op_row_combine", 'v', false, "ivv"},
    [ROW_MASK] = {"op_row_mask", 'v', true, "iiv"},
    [ROW_THREADS] = {"op_row_threads", 'v', true, "iv"},
    [ROW_OPERAND] = {"op_row_operand", 'v', true, "iiv"},
    [ROW_RESULT] = {"op_row_result", 'v', true, "ii"},
    [STORE_VECTOR] = {"op_store_vector", '-', true, "iioiiic"},
    [STORE_IN_TILE] = {"op_store_in_tile", '-', true, "iiiv"},
    [STORE_VECTOR_IN_TILE] = {"op_store_vector_in_tile", '-', true, "iiiic"}};

/* Printed as %<letter><first>.<second>; with no letter, it is zero. */
typedef struct {
  char letter;
  int first, second;
} name;

typedef struct {
  FILE *ir;
  const formula_key *key;
  int width, elements;
  int temporaries;
  int next_load, loaded_bytes; /* that are in flight */
  uint16_t writers[MAX_ALIVE];
  uint8_t periods[MAX_INSTRUCTIONS];   /* so many neighbouring elements are the same one */
  uint8_t kept_in[MAX_INSTRUCTIONS];   /* on the CPU, 1 more than the row op that has kept it */
  bool has_word[MAX_FORMULA_PLAN / 8]; /* its constant, or its strides' offsets, are printed */
  bool is_called[CALLEE_COUNT];
} printer;

static const char *type_of(char letter) {
  switch (letter) {
  case 'i': return "i32";
  case 'o': return "i64";
  case 'v': return VALUE;
  case 'c': return CHUNK;
  default: return "void";
  }
}

static void print_name(FILE *ir, name n) {
  if (n.letter)
    fprintf(ir, "%%%c%d.%d", n.letter, n.first, n.second);
  else
    fputs("zeroinitializer", ir);
}

static void print_declaration(FILE *ir, const callee *c) {
  fprintf(ir, "declare %s @%s(%s", type_of(c->result), c->name, c->takes_frame ? "ptr" : "");
  for (const char *p = c->parameters; *p; p++)
    fprintf(ir, "%s%s", c->takes_frame || p > c->parameters ? ", " : "", type_of(*p));
  fputs(")\n", ir);
}

/* The arguments are ints and names, as the callee's parameters say. */
static name print_call(printer *p, name result, const callee *c, ...) {
  va_list arguments;
  va_start(arguments, c);
  fputs("  ", p->ir);
  if (c->result != '-') {
    print_name(p->ir, result);
    fputs(" = ", p->ir);
  }
  fprintf(p->ir, "call %s @%s(%s", type_of(c->result), c->name, c->takes_frame ? "ptr %f" : "");
  for (const char *letter = c->parameters; *letter; letter++) {
    fprintf(p->ir, "%s%s ", c->takes_frame || letter > c->parameters ? ", " : "", type_of(*letter));
    if (*letter == 'i')
      fprintf(p->ir, "%d", va_arg(arguments, int));
    else
      print_name(p->ir, va_arg(arguments, name));
  }
  fputs(")\n", p->ir);
  va_end(arguments);
  return result;
}

static const callee *called(printer *p, int which) {
  p->is_called[which] = true;
  return &callees[which];
}

#define CALL(p, result, which, ...) print_call(p, result, called(p, which), __VA_ARGS__)

static const name nothing = {0};

static name temporary(printer *p) { return (name){'t', p->temporaries++, 0}; }

static bool is_new_word(printer *p, int word) {
  bool is_new = !p->has_word[word];
  p->has_word[word] = true;
  return is_new;
}

static int size_of(const instruction *in) { return (int)dtype_size(in->dtype); }

static int period_of_operand(const printer *p, int operand) {
  return operand < MAX_ALIVE ? p->periods[p->writers[operand]] : p->elements;
}

static name operand_name(printer *p, const instruction *in, int k, int j) {
  if (k >= operand_count(in))
    return nothing;
  int operand = in->operands[k], word = operand - MAX_ALIVE;
  if (word < 0 && p->kept_in[p->writers[operand]])
    return (name){'k', p->kept_in[p->writers[operand]], 0};
  if (word < 0)
    return (name){'v', p->writers[operand], j - j % period_of_operand(p, operand)};
  name constant = {'c', word, 0};
  if (is_new_word(p, word))
    CALL(p, constant, CONSTANT, word * 8,
         in->op == OP_WHERE && k == 2 ? 1
         : is_placed(in->op)          ? 8
                                      : size_of(in));
  return constant;
}

static name print_offset(printer *p, name result, const instruction *in, int j) {
  geometry g = p->key->geometry;
  return CALL(p, result, OFFSET, j / p->width, j % p->width, in->access, g.rank, g.is_wide,
              in->strides_at);
}

static name offset_name(printer *p, const instruction *in, int j) {
  int lane = j % p->width;
  if (is_new_word(p, in->strides_at / 8))
    for (int first = 0; first < p->elements; first += p->width)
      print_offset(p, (name){'o', in->strides_at, first}, in, first);
  name first = {'o', in->strides_at, j - lane};
  if (!lane)
    return first;
  if (p->key->geometry.has_tail)
    return print_offset(p, temporary(p), in, j);
  return CALL(p, temporary(p), OFFSET_OF_LANE, first, in->access, in->strides_at, lane);
}

static name leaf_offset(printer *p, const instruction *in, int j) {
  name offset = offset_name(p, in, j);
  if (!operand_count(in))
    return offset;
  name index = operand_name(p, in, 0, j);
  return CALL(p, temporary(p), ADD_INDEX, offset, index);
}

/* The accesses of several elements that an instruction makes. Lane `l` of access `a` is element
   a * spacing + l * step. */
typedef struct {
  int count, lanes, spacing, step;
} vector_accesses;

static vector_accesses vectors_of(const printer *p, const instruction *in) {
  int unroll = p->key->geometry.unroll;
  if (in->access == TRANSPOSED)
    return (vector_accesses){p->width, unroll, 1, p->width};
  bool is_whole = in->access <= CONTIGUOUS && in->op != OP_POSITION && p->width > 1;
  return (vector_accesses){is_whole ? unroll : 0, p->width, p->width, 1};
}

static int period_of_input(const printer *p, const instruction *in) {
  int own = in->access == UNIFORM ? p->elements : in->access == BROADCAST ? p->width : 1;
  return operand_count(in) ? (int)min_i64(own, period_of_operand(p, in->operands[0])) : own;
}

static void start_input(printer *p, int i) {
  const instruction *in = &p->key->instructions[i];
  vector_accesses v = vectors_of(p, in);
  bool loads = in->op <= OP_GATHER;
  for (int a = 0; a < v.count; a++)
    CALL(p, ((name){'w', i, a}), loads ? LOAD_VECTOR : RANDOM_VECTOR, a * v.spacing / p->width,
         in->address_at, leaf_offset(p, in, a * v.spacing), size_of(in), v.lanes,
         loads ? p->key->geometry.has_tail : in->straddles);
  int singly = loads ? LOAD : in->op == OP_POSITION ? POSITION : RANDOM;
  for (int j = 0; j < p->elements && !v.count; j += period_of_input(p, in))
    CALL(p, ((name){'v', i, j}), singly, in->address_at, leaf_offset(p, in, j), size_of(in));
}

static int register_bytes(const printer *p, const instruction *in) {
  int size = vectors_of(p, in).count || size_of(in) > 4 ? size_of(in) : 4;
  return p->elements / period_of_input(p, in) * size;
}

/* No compiler would move a load above a store or a branch, so they are printed early. */
static void load_ahead(printer *p) {
  for (; p->next_load < p->key->count && p->loaded_bytes < THREAD_LOADED_BYTES; p->next_load++) {
    const instruction *in = &p->key->instructions[p->next_load];
    if (in->op != OP_INPUT)
      continue;
    start_input(p, p->next_load);
    p->loaded_bytes += register_bytes(p, in);
  }
}

static void print_input(printer *p, int i) {
  const instruction *in = &p->key->instructions[i];
  if (in->op == OP_INPUT)
    p->loaded_bytes -= register_bytes(p, in);
  else
    start_input(p, i);
  vector_accesses v = vectors_of(p, in);
  for (int a = 0; a < v.count; a++)
    for (int lane = 0; lane < v.lanes; lane++)
      CALL(p, ((name){'v', i, a * v.spacing + lane * v.step}), UNPACK, ((name){'w', i, a}),
           size_of(in), lane);
  p->periods[i] = (uint8_t)period_of_input(p, in);
}

static void print_report(printer *p, const instruction *in) {
  for (int j = 0; j < p->elements;
       j += (int)min_i64(period_of_operand(p, in->operands[0]), p->width))
    CALL(p, nothing, REPORT, j / p->width, j % p->width, in->address_at, in->pass,
         operand_name(p, in, 0, j));
}

static void print_store_per_row(printer *p, const instruction *in) {
  name x = operand_name(p, in, 0, 0);
  CALL(p, nothing, STORE_PER_ROW, 0, in->address_at, offset_name(p, in, 0), size_of(in), in->pass,
       x);
}

static void print_store(printer *p, const instruction *in) {
  vector_accesses v = vectors_of(p, in);
  int size = size_of(in), at = in->address_at;
  for (int a = 0; a < v.count; a++) {
    name packed = nothing;
    int first = a * v.spacing, u = first / p->width;
    for (int lane = 0; lane < v.lanes; lane++) {
      name x = operand_name(p, in, 0, first + lane * v.step);
      packed = CALL(p, temporary(p), PACK, packed, x, size, lane);
    }
    if (in->op == OP_STORE_IN_TILE)
      CALL(p, nothing, STORE_VECTOR_IN_TILE, u, at, size, v.lanes, packed);
    else
      CALL(p, nothing, STORE_VECTOR, u, at, offset_name(p, in, first), size, v.lanes,
           p->key->geometry.has_tail, packed);
  }
  for (int j = 0; j < p->elements && !v.count; j++) {
    name x = operand_name(p, in, 0, j);
    if (in->op == OP_STORE_IN_TILE)
      CALL(p, nothing, STORE_IN_TILE, j / p->width, at, size, x);
    else
      CALL(p, nothing, STORE, j / p->width, at, offset_name(p, in, j), size, in->pass, x);
  }
}

/* The total of a thread's elements. */
static name print_fold(printer *p, const instruction *in, int packed) {
  name total = nothing;
  for (int first = 0; first < p->elements; first += p->width) {
    name folded = operand_name(p, in, 0, first);
    for (int lane = 1; lane < p->width; lane++)
      folded =
          CALL(p, temporary(p), ROW_COMBINE, packed, folded, operand_name(p, in, 0, first + lane));
    folded = CALL(p, temporary(p), ROW_MASK, packed, first / p->width, folded);
    total = first ? CALL(p, temporary(p), ROW_COMBINE, packed, total, folded) : folded;
  }
  return total;
}

static void print_row_op(printer *p, int i) {
  const instruction *in = &p->key->instructions[i];
  int packed = (int)pack_row_op(in->op, in->dtype, in->pass), number = in->address_at;
  name result = {'v', i, 0};
  p->periods[i] = (uint8_t)(in->op == OP_ROW_PREFIX ? 1 : p->elements);
  if (p->key->geometry.loop_width) {
    CALL(p, ((name){'k', number + 1, 0}), ROW_OPERAND, packed, number, operand_name(p, in, 0, 0));
    if (in->operands[0] < MAX_ALIVE)
      p->kept_in[p->writers[in->operands[0]]] = (uint8_t)(number + 1);
    CALL(p, result, ROW_RESULT, packed, number);
    return;
  }
  CALL(p, result, ROW_THREADS, packed, print_fold(p, in, packed));
  for (int j = 1; j < p->elements && in->op == OP_ROW_PREFIX; j++)
    result =
        CALL(p, ((name){'v', i, j}), ROW_COMBINE, packed, result, operand_name(p, in, 0, j - 1));
}

static bool works_in_pairs(const printer *p, int i) {
  const instruction *in = &p->key->instructions[i];
  return p->periods[i] == 1 && p->elements % 2 == 0 && is_half(in->gives) &&
         (in->op == OP_CAST ? in->dtype == OT_F32 : in->op != OP_WHERE);
}

typedef struct {
  char text[64];
} op_name;

static callee callee_of_op(const printer *p, int i, op_name *room) {
  const instruction *in = &p->key->instructions[i];
  bool casts = in->op == OP_CAST, pairs = works_in_pairs(p, i);
  snprintf(room->text, sizeof room->text, "op_%s_%s%s%s%s", operations[in->op].name,
           dtype_name(in->dtype), casts ? "_" : "", casts ? dtype_name(in->gives) : "",
           pairs ? "_pair" : "");
  return (callee){room->text, 'v', false, pairs ? "vvvvvv" : "vvv"};
}

/* Whether a compiler might work out this float, or a part of it: i == i is 1, whatever i is. It
   would then fold a GPU's approximate instructions on it, and to other bits than they give. */
static bool may_be_known(const instruction *in) {
  if (in->op == OP_CAST)
    return is_floating(in->gives) &&
           (!is_floating(in->dtype) || (is_complex(in->gives) && !is_complex(in->dtype)));
  return in->op == OP_IMAG && is_floating(in->dtype) && !is_complex(in->dtype);
}

static void print_op(printer *p, int i) {
  const instruction *in = &p->key->instructions[i];
  int period = p->elements;
  for (int k = 0; k < operand_count(in); k++)
    period = (int)min_i64(period, period_of_operand(p, in->operands[k]));
  p->periods[i] = (uint8_t)period;
  op_name room;
  callee c = callee_of_op(p, i, &room);
  int lanes = works_in_pairs(p, i) ? 2 : 1;
  for (int j = 0; j < p->elements; j += period * lanes) {
    name x[6] = {0}, own = {'v', i, j}, result = may_be_known(in) ? temporary(p) : own;
    for (int n = 0; n < 3 * lanes; n++)
      x[n] = operand_name(p, in, n / lanes, j + n % lanes);
    print_call(p, result, &c, x[0], x[1], x[2], x[3], x[4], x[5]);
    if (may_be_known(in))
      CALL(p, own, HIDE, result, lanes * (int)dtype_size(in->gives));
    if (lanes == 2)
      CALL(p, ((name){'v', i, j + 1}), HIGH_HALF, own);
  }
}

static bool is_first_call(const printer *p, int i) {
  const instruction *all = p->key->instructions;
  for (int earlier = 0; earlier < i; earlier++)
    if (all[earlier].op == all[i].op && all[earlier].dtype == all[i].dtype &&
        all[earlier].gives == all[i].gives && works_in_pairs(p, earlier) == works_in_pairs(p, i))
      return false;
  return true;
}

static void print_declarations(const printer *p) {
  for (int which = 0; which < CALLEE_COUNT; which++)
    if (p->is_called[which])
      print_declaration(p->ir, &callees[which]);
  for (int i = 0; i < p->key->count; i++)
    if (p->key->instructions[i].op >= OP_CAST && !is_store(&p->key->instructions[i]) &&
        is_first_call(p, i)) {
      op_name room;
      callee c = callee_of_op(p, i, &room);
      print_declaration(p->ir, &c);
    }
}

static void print_shell(const formula_key *key, FILE *ir) {
  geometry g = key->geometry;
  static const char *const shells[] = {[MAP_SHELL] = "map_shell",
                                       [REDUCE_SHELL] = "reduce_shell",
                                       [ROW_SHELL] = "row_shell",
                                       [SCATTER_SHELL] = "scatter_shell",
                                       [SEGMENT_SHELL] = "segment_shell"};
  const char *shell = shells[key->shell];
  fprintf(ir,
          "define void @run_tile(ptr %%plan, i32 %%tile) {\n"
          "  call void @%s(ptr %%plan, i32 %%tile, i32 %d, i32 %d",
          shell, g.loop_width ? g.loop_width : g.vector_width, g.unroll);
  for (uint32_t i = 0; i < key->shell_argument_count; i++)
    fprintf(ir, ", i32 %u", key->shell_arguments[i]);
  fprintf(ir, ")\n  ret void\n}\n\ndeclare void @%s(ptr, i32, i32, i32", shell);
  for (uint32_t i = 0; i < key->shell_argument_count; i++)
    fputs(", i32", ir);
  fputs(")\n", ir);
  if (key->shell == REDUCE_SHELL || key->shell == ROW_SHELL)
    fprintf(ir, "define i64 @formula_reducers() {\n  ret i64 %lld\n}\n", (long long)key->reducers);
}

void print_formula(const void *key, FILE *ir) {
  printer p = {.ir = ir, .key = key};
  p.width = p.key->geometry.vector_width;
  p.elements = p.width * p.key->geometry.unroll;
  fputs("define void @formula_body(ptr %f) {\n", ir);
  for (int i = 0; i < p.key->count; i++) {
    const instruction *in = &p.key->instructions[i];
    load_ahead(&p);
    if (is_store(in)) {
      (in->op == OP_REPORT          ? print_report
       : in->op == OP_STORE_PER_ROW ? print_store_per_row
                                    : print_store)(&p, in);
      continue;
    }
    (is_placed(in->op) ? print_input : is_row_op(in->op) ? print_row_op : print_op)(&p, i);
    p.writers[in->result] = (uint16_t)i;
  }
  fputs("  ret void\n}\n\n", ir);
  print_shell(p.key, ir);
  print_declarations(&p);
}
