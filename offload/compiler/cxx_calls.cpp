#include "cxx_calls.h"

#include <cstdio>
#include <lld/Common/Driver.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>

LLD_HAS_DRIVER(elf)

bool llvm_knows_gpu(const char *triple_name, const char *arch) {
#if LLVM_VERSION_MAJOR >= 22
  llvm::Triple triple(triple_name);
#else
  std::string triple(triple_name);
#endif
  std::string error;
  const llvm::Target *target = llvm::TargetRegistry::lookupTarget(triple, error);
  return target &&
         std::unique_ptr<llvm::MCSubtargetInfo>(target->createMCSubtargetInfo(triple, "", ""))
             ->isCPUStringValid(arch);
}

bool run_lld(const char *const *arguments, size_t count, char *message, size_t size) {
  std::string text;
  llvm::raw_string_ostream errors(text);
  lld::Result result =
      lld::lldMain({arguments, count}, llvm::nulls(), errors, {{lld::Gnu, &lld::elf::link}});
  std::snprintf(message, size, "%s", text.c_str());
  return result.retCode == 0 && result.canRunAgain;
}
