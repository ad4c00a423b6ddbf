/* What libomptarget sees of the drivers. It opens them by name and looks their functions up, and
   both steps are redirected here, so that
   - it uses the same copy of a driver as we do, and needs no link such as libcuda.so;
   - it sees only an AMD card's first ISA. From ROCm 6.4 a generic one follows, and LLVM 19 reads
     the last, finds no image for it, and offers no device;
   - it opens only the card that we name, when the images that it is given are ours. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* It has no effect on a driver that `omptarget` has opened already. */
void install_omptarget_view(void *omptarget);
/* False if libomptarget was loaded after this library, and so may have opened its drivers unseen.
 */
bool has_view_from_the_start(void);
/* On this thread, hides every card but the one with this owner. 0 shows them all again. */
void show_only_card(uint64_t owner);
bool is_card_hidden(uint64_t owner);

/* Each vendor's part. The first gives the library to use for that name, or NULL. The second gives
   what libomptarget should call for a function that it has found. */
void *nvidia_library_for_omptarget(const char *name);
void *nvidia_function_for_omptarget(const char *name, void *found);
void *amd_library_for_omptarget(const char *name);
void *amd_function_for_omptarget(const char *name, void *found);
