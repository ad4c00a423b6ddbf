#include "cuda_loader.h"
#include "compile_workers.h"
#include "cuda_driver.h"

enum { LOG_BYTES = 256 };

/* The driver's linker compiles apart from any module, so the context is needed only for the short
   load of the result. `log` must outlive the link. */
static int compile_and_load(const char *ptx, size_t bytes, char log[LOG_BYTES], void **module) {
  const cuda_functions *call = &cuda()->call;
  int options[] = {CUDA_JIT_ERROR_LOG, CUDA_JIT_ERROR_LOG_BYTES};
  void *values[] = {log, (void *)(uintptr_t)(LOG_BYTES - 1)}, *link, *image;
  int result = call->cuLinkCreate_v2(2, options, values, &link);
  if (result != CUDA_OK)
    return result;
  /* The driver opens its compiler's library on the first use, in one of these two calls. */
  static pthread_once_t created = PTHREAD_ONCE_INIT, compiled = PTHREAD_ONCE_INIT;
  pthread_once(&created, stop_workers_at_exit);
  result = call->cuLinkAddData_v2(link, CUDA_JIT_INPUT_PTX, (void *)ptx, bytes + 1, "kernel", 0,
                                  NULL, NULL);
  pthread_once(&compiled, stop_workers_at_exit);
  size_t image_bytes;
  if (result == CUDA_OK)
    result = call->cuLinkComplete(link, &image, &image_bytes);
  if (result == CUDA_OK)
    result = call->cuModuleLoadData(module, image);
  call->cuLinkDestroy(link);
  return result;
}

bool cuda_load_ptx(int ordinal, const char *ptx, size_t bytes, const char *symbol, loaded_kernel *k,
                   failure *error) {
  const cuda_functions *call = &cuda()->call;
  char log[LOG_BYTES] = "";
  void *context = cuda()->devices[ordinal].context;
  int result = call->cuCtxPushCurrent_v2(context);
  if (result == CUDA_OK) {
    result = compile_and_load(ptx, bytes, log, &k->module);
    /* This also ends a lazy load, which would else fall to the first launch. */
    if (result == CUDA_OK &&
        (result = call->cuModuleGetFunction(&k->function, k->module, symbol)) != CUDA_OK)
      call->cuModuleUnload(k->module);
    call->cuCtxPopCurrent_v2(&context);
  }
  return result == CUDA_OK ||
         fail(error, result == CUDA_OUT_OF_MEMORY ? OT_OUT_OF_MEMORY : OT_BAD_ARGUMENT,
              "the driver does not take the kernel (%s)%s%s", cuda_error_text(result),
              *log ? ": " : "", log);
}

void cuda_unload(int ordinal, const loaded_kernel *k) {
  const cuda_functions *call = &cuda()->call;
  void *context = cuda()->devices[ordinal].context;
  if (call->cuCtxPushCurrent_v2(context) != CUDA_OK)
    return;
  if (call->cuCtxSynchronize() == CUDA_OK)
    call->cuModuleUnload(k->module);
  call->cuCtxPopCurrent_v2(&context);
}
