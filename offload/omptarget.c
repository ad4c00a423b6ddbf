#include "omptarget.h"
#include "card.h"
#include "imports.h"
#include "libraries.h"
#include "omptarget_view.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <strings.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool is_started;

static struct {
  void (*start)(void);
  void (*register_binary)(const void *binary);
  int (*device_count)(void);
  void *(*allocate)(size_t bytes, int device);
  void (*release)(void *data, int device);
  int (*launch)(void *location, int64_t device, int32_t teams, int32_t threads, void *region,
                void *arguments);
} omptarget;

bool program_has_regions(void) { return is_imported("__tgt_register_lib"); }

/* Under the lock. The runtime is never stopped: at exit the drivers may have shut down already. */
static bool start(void *library) {
#define LOAD(field, name) (*(void **)&omptarget.field = dlsym(library, name))
  if (OMPTENSOR_HAS_OMPTARGET && !is_started && library && LOAD(start, "__tgt_rtl_init") &&
      LOAD(register_binary, "__tgt_register_lib") && LOAD(device_count, "omp_get_num_devices") &&
      LOAD(allocate, "omp_target_alloc") && LOAD(release, "omp_target_free") &&
      LOAD(launch, "__tgt_target_kernel")) {
    install_omptarget_view(library);
    omptarget.start();
    is_started = true;
  }
  return is_started;
}

bool has_omptarget(void) {
  if (is_started)
    return true;
  void *library = loaded_library(OMPTENSOR_LIBOMPTARGET);
  pthread_mutex_lock(&lock);
  bool started = start(library);
  pthread_mutex_unlock(&lock);
  return started;
}

int initial_omp_device(void) { return has_omptarget() ? omptarget.device_count() : 0; }

/* libomptarget does not say which card a device is, but the driver knows whose its memory is. */
static bool is_offered(card *c) {
  int count = omptarget.device_count();
  for (int i = 0; i < count && !c->has_omp_device; i++) {
    /* The likeliest comes first, so that the others are left alone. */
    c->omp_device = (c->ordinal + i) % count;
    void *data = omptarget.allocate(1, c->omp_device);
    c->has_omp_device = data && c->owner && c->driver->owner_of(data) == c->owner;
    if (data)
      omptarget.release(data, c->omp_device);
  }
  return c->has_omp_device;
}

/* libomptarget aborts unless every binary has an image for each device on which any is used, and
   if one is registered twice for a device. So beside the program's own, ours go in once, for all
   cards; else they go in for each card that is opened, and no other. */
static void register_for(card *c, bool has_regions) {
  static bool has_registered_for_all;
  if (c->has_registered_images || has_registered_for_all || c->image == PTX_IMAGE)
    return;
  show_only_card(has_regions ? 0 : c->owner);
  register_images(omptarget.register_binary);
  show_only_card(0);
  c->has_registered_images = true;
  has_registered_for_all = has_regions;
}

/* A program with no regions still gets a number, for omp_target_alloc and its kin. */
static bool offer_card(card *c, bool needs_our_images, failure *error) {
  if (c->has_omp_device && !needs_our_images)
    return true;
  const char *policy = getenv("OMP_TARGET_OFFLOAD");
  if (policy && !strcasecmp(policy, "disabled"))
    return fail(error, OT_NO_DEVICE, "OMP_TARGET_OFFLOAD keeps libomptarget off %s; unset it",
                c->name);
  bool has_regions = program_has_regions();
  int entered = enter_card(c);
  if (!has_regions || (is_offered(c) && needs_our_images))
    register_for(c, has_regions);
  bool offered = c->has_omp_device || (!has_regions && is_offered(c));
  leave_card(c, entered);
  if (offered)
    return true;
  if (has_regions)
    return fail(error, OT_NO_DEVICE,
                "this program's own regions cannot run on %s; build them with its architecture in "
                "OMPTENSOR_ARCHS, which Clang 19 must know%s",
                c->name,
                has_view_from_the_start()
                    ? ""
                    : ", and link the static library into the object that has them");
  return fail(error, OT_NO_DEVICE, "libomptarget does not offer %s; LIBOMPTARGET_INFO=-1 shows why",
              c->name);
}

int find_omp_device(card *c, failure *error) {
  pthread_mutex_lock(&lock);
  int device = offer_card(c, false, error) ? c->omp_device : -1;
  pthread_mutex_unlock(&lock);
  return device;
}

bool prepare_stock_launches(stream *s, failure *error) {
  if (s->card->image == PTX_IMAGE)
    return fail(error, OT_NO_DEVICE,
                "%s runs from PTX, which libomptarget cannot load; unset OMPTENSOR_LAUNCH",
                s->card->name);
  if (!OMPTENSOR_HAS_OMPTARGET)
    return fail(error, OT_NO_DEVICE,
                "stock launches need a library that was built with LLVM 19's libomptarget; unset "
                "OMPTENSOR_LAUNCH");
  /* libomp goes first, so that libomptarget takes the one that our search finds. */
  void *library =
      open_llvm_library(OMPTENSOR_LIBOMP) ? open_llvm_library(OMPTENSOR_LIBOMPTARGET) : NULL;
  pthread_mutex_lock(&lock);
  bool prepared = start(library)
                      ? offer_card(s->card, true, error)
                      : fail(error, OT_NO_DEVICE,
                             "stock launches need " OMPTENSOR_LIBOMPTARGET ", " OMPTENSOR_LIBOMP
                             " and libLLVM; name their folder in OMPTENSOR_LLVM, or unset "
                             "OMPTENSOR_LAUNCH");
  pthread_mutex_unlock(&lock);
  return prepared;
}

bool launch_stock(const card *c, const region_call *call) {
  return !omptarget.launch(call->location, c->omp_device, call->teams, call->threads, call->region,
                           call->arguments);
}
