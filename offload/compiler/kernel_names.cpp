// A plugin for Clang that gives the library's kernels the names that profilers should show: the
// region in strided_region becomes omptensor_strided. Clang has no option for that.
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#if __has_include(<llvm/Plugins/PassPlugin.h>)
#include <llvm/Plugins/PassPlugin.h>
#else
#include <llvm/Passes/PassPlugin.h>
#endif
#include <llvm/Support/Regex.h>

using namespace llvm;

namespace {

std::string readable(StringRef name) {
  static const Regex generated("^__omp_offloading_[0-9a-f]+_[0-9a-f]+_(.+)_region_l[0-9]+");
  return generated.sub("omptensor_\\1", name);
}

// The host's entry for a region holds the kernel's name as a string.
void rename_entry(Module &module, GlobalVariable &old) {
  auto *text = dyn_cast<ConstantDataArray>(old.getInitializer());
  if (!text || !text->isCString() || readable(text->getAsCString()) == text->getAsCString())
    return;
  Constant *name =
      ConstantDataArray::getString(module.getContext(), readable(text->getAsCString()));
  old.replaceAllUsesWith(
      new GlobalVariable(module, name->getType(), true, GlobalValue::PrivateLinkage, name));
  old.eraseFromParent();
}

struct NameKernels : PassInfoMixin<NameKernels> {
  static bool isRequired() { return true; }

  static PreservedAnalyses run(Module &module, ModuleAnalysisManager &) {
    for (GlobalVariable &variable : make_early_inc_range(module.globals()))
      if (variable.hasInitializer())
        rename_entry(module, variable);
    for (GlobalValue &value : module.global_values())
      value.setName(readable(value.getName()));
    return PreservedAnalyses::none();
  }
};

} // namespace

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  PassPluginLibraryInfo info{};
  info.APIVersion = LLVM_PLUGIN_API_VERSION;
  info.PluginName = "kernel-names";
  info.PluginVersion = "1";
  info.RegisterPassBuilderCallbacks = [](PassBuilder &builder) {
    builder.registerPipelineStartEPCallback(
        [](ModulePassManager &passes, OptimizationLevel) { passes.addPass(NameKernels()); });
  };
  return info;
}
