/* What differs between targets: the passes, the kernel's entry, and the link. */
#include "compiler.h"

#include <llvm-c/Target.h>
#include <string.h>

#define SIMPLIFY "sroa,early-cse,instcombine<no-verify-fixpoint>,simplifycfg"
#define UNROLL "loop(loop-rotate,loop-unroll-full),"
/* Constants prune a shell before it is inlined, so that no time goes on code that is dropped. */
#define PRUNE "ipsccp,globaldce,function(simplifycfg," UNROLL "sroa,instsimplify,simplifycfg),"
/* A shell calls its formula through a pointer, which is known only once the shell is inlined. */
#define INLINE "always-inline,globaldce,"
#define SPECIALISE PRUNE PRUNE INLINE "function(" SIMPLIFY "," UNROLL "sroa)," INLINE

/* The ops come optimised. This gives the machine code that O2 does, in a third of the time. The
   plan gets its address space early, so that no load of it is merged with one of another space. */
#define GPU_PIPELINE                                                                               \
  SPECIALISE "function(sroa,infer-address-spaces," SIMPLIFY "," UNROLL SIMPLIFY                    \
             ",gvn,loop-mssa(licm),adce,instcombine<no-verify-fixpoint>,simplifycfg)"
static const char nvptx_pipeline[] = GPU_PIPELINE;
/* The last pass drops the hidden arguments, some of which a machine cannot always supply. */
static const char amdgcn_pipeline[] = GPU_PIPELINE ",amdgpu-attributor";
static const char cpu_pipeline[] =
    SPECIALISE "function(" SIMPLIFY "),default<O2>,function(loop-data-prefetch)";

/* Options outlast a compile, so each list sets all that its passes read. On GPUs, paired floats and
   hoisted constants cost registers. */
static const char *const nvptx_options[] = {"-vectorize-slp=false", "-disable-machine-licm=false",
                                            NULL};
static const char *const amdgcn_options[] = {"-vectorize-slp=false", "-disable-machine-licm=true",
                                             NULL};
/* A core that is busy with arithmetic does not fetch far enough ahead by itself. */
static const char *const cpu_options[] = {"-vectorize-slp=true",
                                          "-disable-machine-licm=false",
                                          "-cache-line-size=64",
                                          "-prefetch-distance=2000",
                                          "-min-prefetch-stride=32",
                                          "-loop-prefetch-writes",
                                          NULL};

/* The rest of a kernel, once %generic points to the plan. */
static void print_gpu_body(FILE *ir, const char *team_function) {
  fprintf(ir,
          "  %%team = call i32 @%s()\n  %%tile = add i32 %%first_tile, %%team\n"
          "  call void @run_tile(ptr %%generic, i32 %%tile)\n  ret void\n}\ndeclare i32 @%s()\n",
          team_function, team_function);
}

/* LLVM reads a parameter in place only if no pointer into it meets a phi or a select, and else
   makes every load of it a slow, generic one. So the assembler takes its address. The metadata's
   number is beyond any that the kernel's own IR uses. */
static void print_nvptx_entry(FILE *ir, const kernel_options *o) {
  fprintf(ir, "define void @%s(", o->symbol);
  if (o->plan_bytes <= MAX_PLAN_BY_VALUE)
    fprintf(ir,
            "ptr byval([%zu x i8]) align 16 %%plan, i32 %%first_tile) convergent {\n"
            "  %%parameter = call align 16 dereferenceable(%zu) ptr addrspace(101)"
            " asm \"mov.b64 $0, %s_param_0;\", \"=l\"() nounwind memory(none)\n"
            "  %%generic = addrspacecast ptr addrspace(101) %%parameter to ptr\n",
            o->plan_bytes, o->plan_bytes, o->symbol);
  else
    fputs("ptr addrspace(1) noalias readonly align 16 %plan, i32 %first_tile) convergent {\n"
          "  %generic = addrspacecast ptr addrspace(1) %plan to ptr\n",
          ir);
  print_gpu_body(ir, "llvm.nvvm.read.ptx.sreg.ctaid.x");
  fprintf(ir, "!nvvm.annotations = !{!1000000}\n");
  fprintf(ir, "!1000000 = !{ptr @%s, !\"kernel\", i32 1, !\"maxntidx\", i32 %d", o->symbol,
          o->threads);
  if (o->min_teams)
    fprintf(ir, ", !\"minctasm\", i32 %d", o->min_teams);
  fputs("}\n", ir);
}

static void print_amdgcn_entry(FILE *ir, const kernel_options *o) {
  fprintf(ir, "define protected amdgpu_kernel void @%s(ptr addrspace(4) ", o->symbol);
  if (o->plan_bytes <= MAX_PLAN_BY_VALUE)
    fprintf(ir, "byref([%zu x i8])", o->plan_bytes);
  else
    fprintf(ir, "noalias readonly");
  fprintf(ir,
          " align 16 %%plan, i32 %%first_tile) convergent \"uniform-work-group-size\"=\"true\" "
          "\"amdgpu-flat-work-group-size\"=\"1,%d\" {\n"
          "  %%generic = addrspacecast ptr addrspace(4) %%plan to ptr\n",
          o->threads);
  /* No hint is made of min_teams: a bound on registers would be met with scratch. */
  print_gpu_body(ir, "llvm.amdgcn.workgroup.id.x");
}

static void print_cpu_entry(FILE *ir, const kernel_options *o) {
  fprintf(ir,
          "define void @%s(ptr noalias readonly dereferenceable(%zu) %%plan, i32 %%tile) {\n"
          "  call void @run_tile(ptr %%plan, i32 %%tile)\n  ret void\n}\n",
          o->symbol, o->plan_bytes);
}

enum { AMDGCN_CONSTANT_SPACE = 4 };

static void move_constants(LLVMModuleRef module) {
  for (LLVMValueRef old = LLVMGetLastGlobal(module), previous; old; old = previous) {
    previous = LLVMGetPreviousGlobal(old);
    if (!LLVMIsGlobalConstant(old) || LLVMIsDeclaration(old))
      continue;
    char name[256];
    size_t length;
    snprintf(name, sizeof name, "%s", LLVMGetValueName2(old, &length));
    LLVMSetValueName2(old, "", 0);
    LLVMValueRef moved = LLVMAddGlobalInAddressSpace(module, LLVMGlobalGetValueType(old), name,
                                                     AMDGCN_CONSTANT_SPACE);
    LLVMSetInitializer(moved, LLVMGetInitializer(old));
    LLVMSetGlobalConstant(moved, true);
    LLVMSetLinkage(moved, LLVMGetLinkage(old));
    LLVMSetAlignment(moved, LLVMGetAlignment(old));
    LLVMReplaceAllUsesWith(old, LLVMConstAddrSpaceCast(moved, LLVMTypeOf(old)));
    LLVMDeleteGlobal(old);
  }
}

/* The builder takes an alloca's address space from the data layout, as the parser does not. */
static void move_allocas(LLVMBuilderRef builder, LLVMBasicBlockRef block) {
  for (LLVMValueRef old = LLVMGetFirstInstruction(block), next; old; old = next) {
    next = LLVMGetNextInstruction(old);
    if (!LLVMIsAAllocaInst(old))
      continue;
    LLVMPositionBuilderBefore(builder, old);
    LLVMValueRef moved =
        LLVMBuildArrayAlloca(builder, LLVMGetAllocatedType(old), LLVMGetOperand(old, 0), "");
    LLVMSetAlignment(moved, LLVMGetAlignment(old));
    LLVMReplaceAllUsesWith(old, LLVMBuildAddrSpaceCast(builder, moved, LLVMTypeOf(old), ""));
    LLVMInstructionEraseFromParent(old);
  }
}

/* AMD has no variables in the generic address space. */
static void give_address_spaces(LLVMModuleRef module) {
  move_constants(module);
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
  for (LLVMValueRef f = LLVMGetFirstFunction(module); f; f = LLVMGetNextFunction(f))
    for (LLVMBasicBlockRef b = LLVMGetFirstBasicBlock(f); b; b = LLVMGetNextBasicBlock(b))
      move_allocas(builder, b);
  LLVMDisposeBuilder(builder);
}

#define START_BACK_END(name)                                                                       \
  (LLVMInitialize##name##TargetInfo(), LLVMInitialize##name##Target(),                             \
   LLVMInitialize##name##TargetMC(), LLVMInitialize##name##AsmPrinter())

const target *target_of(const char *arch) {
  /* PTX 7.8 is CUDA 11.8's, and the first with sm_90. */
  static const target nvptx = {.pipeline = nvptx_pipeline,
                               .llvm_options = nvptx_options,
                               .features = "+ptx78",
                               .is_gpu = true,
                               .print_entry = print_nvptx_entry,
                               .refine = pool_double_literals,
                               .loads_assembly = true,
                               .finish = narrow_stores};
  static const target amdgcn = {.pipeline = amdgcn_pipeline,
                                .llvm_options = amdgcn_options,
                                .features = "",
                                .is_gpu = true,
                                .print_entry = print_amdgcn_entry,
                                .adapt = give_address_spaces,
                                .finish = link_code_object};
  static const target cpu = {.pipeline = cpu_pipeline,
                             .llvm_options = cpu_options,
                             .features = "",
                             .print_entry = print_cpu_entry,
                             .finish = link_shared_object};
  if (!strncmp(arch, "sm_", 3)) {
    START_BACK_END(NVPTX);
    return &nvptx;
  }
  if (!strncmp(arch, "gfx", 3)) {
    START_BACK_END(AMDGPU);
    LLVMInitializeAMDGPUAsmParser();
    return &amdgcn;
  }
  LLVMInitializeNativeTarget();
  LLVMInitializeNativeAsmPrinter();
  LLVMInitializeNativeAsmParser();
  return &cpu;
}
