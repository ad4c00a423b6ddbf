/* Links a kernel's IR to the bitcode, optimises the whole, and emits it. */
#include "compiler.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Linker.h>
#include <llvm-c/Support.h>
#include <llvm-c/TargetMachine.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/Config/llvm-config.h>
#include <stdlib.h>
#include <string.h>

#define EACH_FUNCTION(f, module)                                                                   \
  for (LLVMValueRef f = LLVMGetFirstFunction(module); f; f = LLVMGetNextFunction(f))
#define EACH_GLOBAL(g, module)                                                                     \
  for (LLVMValueRef g = LLVMGetFirstGlobal(module); g; g = LLVMGetNextGlobal(g))

static const LLVMAttributeIndex OF_FUNCTION = (LLVMAttributeIndex)LLVMAttributeFunctionIndex;

static const char *name_of(LLVMValueRef value) {
  size_t length;
  return LLVMGetValueName2(value, &length);
}

static bool is_llvms_own(LLVMValueRef value) { return !strncmp(name_of(value), "llvm.", 5); }

static void on_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *unused) {
  (void)unused;
  if (LLVMGetDiagInfoSeverity(diagnostic) == LLVMDSError)
    give_up("LLVM: %s", LLVMGetDiagInfoDescription(diagnostic));
}

static LLVMTargetMachineRef open_machine(const target *t, const char *triple, const char *arch) {
  if (t->is_gpu && !llvm_knows_gpu(triple, arch))
    give_up("LLVM %d does not know the architecture %s", LLVM_VERSION_MAJOR, arch);
  const char *options[16] = {"omptensor"};
  int count = 1;
  for (const char *const *option = t->llvm_options; *option; option++)
    options[count++] = *option;
  LLVMParseCommandLineOptions(count, options, "");
  LLVMTargetRef back_end;
  char *message;
  if (LLVMGetTargetFromTriple(triple, &back_end, &message))
    give_up("%s", message);
  return LLVMCreateTargetMachine(back_end, triple, t->is_gpu ? arch : "", t->features,
                                 LLVMCodeGenLevelDefault, LLVMRelocPIC, LLVMCodeModelDefault);
}

static LLVMModuleRef parse(const target *t, const kernel_options *options, LLVMModuleRef library,
                           const char *ir) {
  char *text, *message;
  size_t bytes;
  FILE *whole = open_memstream(&text, &bytes);
  if (!whole)
    give_up("the compiler is out of memory");
  /* On the IR's first line, so that messages keep its numbering. */
  fprintf(whole, "target datalayout = \"%s\" target triple = \"%s\" %s\n",
          LLVMGetDataLayoutStr(library), LLVMGetTarget(library), ir);
  t->print_entry(whole, options);
  if (fclose(whole))
    give_up("the compiler is out of memory");
  LLVMModuleRef module;
  if (LLVMParseIRInContext(LLVMGetModuleContext(library),
                           LLVMCreateMemoryBufferWithMemoryRange(text, bytes, "IR", true), &module,
                           &message))
    give_up("%s", message);
  free(text);
  if (t->adapt)
    t->adapt(module);
  if (LLVMVerifyModule(module, LLVMReturnStatusAction, &message))
    give_up("the IR is not valid: %s", message);
  LLVMDisposeMessage(message);
  return module;
}

/* LLVM would take a call of the wrong type as unreachable, and silently drop the kernel's work. */
static void check_functions(LLVMModuleRef module, LLVMModuleRef library) {
  EACH_FUNCTION(f, module) {
    LLVMValueRef theirs = LLVMGetNamedFunction(library, name_of(f));
    if (!theirs && LLVMIsDeclaration(f) && !is_llvms_own(f))
      give_up("the bitcode has no function %s", name_of(f));
    if (theirs && LLVMGlobalGetValueType(theirs) != LLVMGlobalGetValueType(f))
      give_up("%s is %s in the IR, and %s in the bitcode", name_of(f),
              LLVMPrintTypeToString(LLVMGlobalGetValueType(f)),
              LLVMPrintTypeToString(LLVMGlobalGetValueType(theirs)));
  }
}

static unsigned attribute_kind(const char *name) {
  return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

static bool has_attribute(LLVMValueRef f, const char *name) {
  return LLVMGetEnumAttributeAtIndex(f, OF_FUNCTION, attribute_kind(name));
}

static void add_attribute(LLVMValueRef f, const char *name) {
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(f));
  LLVMAddAttributeAtIndex(f, OF_FUNCTION,
                          LLVMCreateEnumAttribute(context, attribute_kind(name), 0));
}

/* The CPU's bitcode says which instructions the library was built for. */
static void spread_attribute(LLVMModuleRef module, LLVMModuleRef library, const char *name) {
  LLVMAttributeRef found = NULL;
  for (LLVMValueRef f = LLVMGetFirstFunction(library); f && !found; f = LLVMGetNextFunction(f))
    found = LLVMGetStringAttributeAtIndex(f, OF_FUNCTION, name, (unsigned)strlen(name));
  EACH_FUNCTION(f, module) {
    if (found && !LLVMIsDeclaration(f))
      LLVMAddAttributeAtIndex(f, OF_FUNCTION, found);
  }
}

static void internalise(LLVMModuleRef module, const char *entry) {
  EACH_GLOBAL(g, module) {
    if (!LLVMIsDeclaration(g) && !is_llvms_own(g))
      LLVMSetLinkage(g, LLVMInternalLinkage);
  }
  EACH_FUNCTION(f, module) {
    if (LLVMIsDeclaration(f))
      continue;
    add_attribute(f, "nounwind");
    if (!strcmp(name_of(f), entry))
      continue;
    LLVMSetLinkage(f, LLVMInternalLinkage);
    /* Reducing a huge angle is long and rare. libdevice's own way is not marked as cold. */
    if (strstr(name_of(f), "_slowpath") || has_attribute(f, "cold"))
      continue;
    LLVMRemoveEnumAttributeAtIndex(f, OF_FUNCTION, attribute_kind("noinline"));
    /* The loads of a function that is said to read nothing would stop a loop being vectorised. */
    LLVMRemoveEnumAttributeAtIndex(f, OF_FUNCTION, attribute_kind("memory"));
    add_attribute(f, "alwaysinline");
  }
}

static void optimise(LLVMModuleRef module, const char *pipeline, LLVMTargetMachineRef machine) {
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  LLVMErrorRef error = LLVMRunPasses(module, pipeline, machine, options);
  if (error)
    give_up("LLVM: %s", LLVMGetErrorMessage(error));
  LLVMDisposePassBuilderOptions(options);
}

static void check_defined(LLVMValueRef value) {
  if (LLVMIsDeclaration(value) && LLVMGetFirstUse(value) && !is_llvms_own(value))
    give_up("nothing defines %s", name_of(value));
}

/* Takes over the module, which emitting changes. */
static LLVMMemoryBufferRef emit(LLVMModuleRef module, LLVMTargetMachineRef machine,
                                LLVMCodeGenFileType type) {
  char *message;
  LLVMMemoryBufferRef output;
  if (LLVMTargetMachineEmitToMemoryBuffer(machine, module, type, &message, &output))
    give_up("LLVM: %s", message);
  LLVMDisposeModule(module);
  return output;
}

compiled compile(const kernel_options *options, LLVMMemoryBufferRef bitcode, const char *ir) {
  const target *t = target_of(options->arch);
  LLVMContextRef context = LLVMContextCreate();
  LLVMContextSetDiagnosticHandler(context, on_diagnostic, NULL);
  LLVMModuleRef library;
  /* Only the functions that are linked are read. */
  if (LLVMGetBitcodeModuleInContext2(context, bitcode, &library))
    give_up("the bitcode cannot be read");
  LLVMTargetMachineRef machine = open_machine(t, LLVMGetTarget(library), options->arch);
  LLVMModuleRef module = parse(t, options, library, ir);
  check_functions(module, library);
  if (!t->is_gpu) {
    spread_attribute(module, library, "target-cpu");
    spread_attribute(module, library, "target-features");
  }
  if (LLVMLinkModules2(module, library))
    give_up("the IR does not link to the bitcode");
  internalise(module, options->symbol);
  optimise(module, t->pipeline, machine);
  if (t->refine)
    t->refine(module);
  if (t->is_gpu) {
    EACH_FUNCTION(f, module) { check_defined(f); }
    EACH_GLOBAL(g, module) { check_defined(g); }
  }

  compiled result = {0};
  if (options->wants_assembly)
    result.assembly = emit(LLVMCloneModule(module), machine, LLVMAssemblyFile);
  result.code =
      t->finish(emit(module, machine, t->loads_assembly ? LLVMAssemblyFile : LLVMObjectFile));
  LLVMDisposeTargetMachine(machine);
  LLVMContextDispose(context);
  return result;
}
