/* An NVIDIA instruction has room for only the high half of a double. Any other literal takes two
   moves before each use, so they outnumber a polynomial's own steps; a load from the constant bank
   takes one at most. */
#include "compiler.h"

#include <string.h>

enum { NVPTX_CONSTANT_SPACE = 4, MAX_POOLED = 2048 };
/* Fewer are not worth a miss in the constant cache. */
enum { MIN_POOLED = 8 };

typedef struct {
  unsigned count;
  LLVMValueRef literals[MAX_POOLED];
  LLVMValueRef table; /* NULL while the literals are being gathered */
  LLVMBuilderRef builder;
} constant_pool;

static bool is_long_literal(LLVMValueRef operand) {
  if (!LLVMIsAConstantFP(operand) || LLVMGetTypeKind(LLVMTypeOf(operand)) != LLVMDoubleTypeKind)
    return false;
  LLVMBool is_rounded;
  double value = LLVMConstRealGetDouble(operand, &is_rounded);
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  return (uint32_t)bits != 0;
}

static bool is_arithmetic(LLVMValueRef instruction) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  return opcode == LLVMFAdd || opcode == LLVMFSub || opcode == LLVMFMul || opcode == LLVMFCmp ||
         LLVMIsAIntrinsicInst(instruction);
}

static LLVMValueRef load_before(const constant_pool *pool, LLVMValueRef user, unsigned at) {
  LLVMTypeRef type = LLVMTypeOf(pool->literals[at]);
  LLVMValueRef index = LLVMConstInt(LLVMInt32TypeInContext(LLVMGetTypeContext(type)), at, false);
  LLVMPositionBuilderBefore(pool->builder, user);
  return LLVMBuildLoad2(pool->builder, type, LLVMConstGEP2(type, pool->table, &index, 1), "");
}

static void visit_operands(constant_pool *pool, LLVMValueRef user) {
  for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(user); i++) {
    LLVMValueRef operand = LLVMGetOperand(user, i);
    if (!is_long_literal(operand))
      continue;
    unsigned at = 0;
    while (at < pool->count && pool->literals[at] != operand)
      at++;
    if (pool->table && at < pool->count)
      LLVMSetOperand(user, i, load_before(pool, user, at));
    else if (at == pool->count && at < MAX_POOLED)
      pool->literals[pool->count++] = operand;
  }
}

static void visit_module(constant_pool *pool, LLVMModuleRef module) {
  for (LLVMValueRef f = LLVMGetFirstFunction(module); f; f = LLVMGetNextFunction(f))
    for (LLVMBasicBlockRef b = LLVMGetFirstBasicBlock(f); b; b = LLVMGetNextBasicBlock(b))
      for (LLVMValueRef i = LLVMGetFirstInstruction(b); i; i = LLVMGetNextInstruction(i))
        if (is_arithmetic(i))
          visit_operands(pool, i);
}

void pool_double_literals(LLVMModuleRef module) {
  constant_pool pool = {0};
  visit_module(&pool, module);
  if (pool.count < MIN_POOLED)
    return;
  LLVMValueRef all = LLVMConstArray2(LLVMTypeOf(pool.literals[0]), pool.literals, pool.count);
  pool.table =
      LLVMAddGlobalInAddressSpace(module, LLVMTypeOf(all), "double_literals", NVPTX_CONSTANT_SPACE);
  LLVMSetInitializer(pool.table, all);
  pool.builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
  visit_module(&pool, module);
  LLVMDisposeBuilder(pool.builder);
}
