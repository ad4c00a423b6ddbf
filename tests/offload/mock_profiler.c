/* Prints the ranges that it is given, as a library that Nsight injects or that rocprof preloads. */
#include <stdio.h>

int roctxRangePushA(const char *text) { return printf("push %s\n", text); }
int roctxRangePop(void) { return printf("pop\n"); }

#ifdef OMPTENSOR_HAS_NVTX
#define NVTX_NO_IMPL
#include <nvtx3/nvToolsExt.h>

int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t table_of) {
  const NvtxExportTableCallbacks *callbacks = table_of(NVTX_ETID_CALLBACKS);
  NvtxFunctionTable functions;
  unsigned count;
  callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE, &functions, &count);
  *functions[NVTX_CBID_CORE_RangePushA] = (NvtxFunctionPointer)roctxRangePushA;
  *functions[NVTX_CBID_CORE_RangePop] = (NvtxFunctionPointer)roctxRangePop;
  return 1;
}
#endif
