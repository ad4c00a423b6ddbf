/* The device images that are linked in: one binary for each kernel file, with an image an arch. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { MAX_BINARIES = 64, MAX_ARCHS = 32 };

typedef struct {
  char name[16]; /* such as "sm_90a" or "gfx942" */
} arch_name;

bool has_images(void);
/* Hands the images to libomptarget, which starts the drivers. Call it once. */
void register_images(void);
/* Fills `archs` and returns their number. */
int built_archs(arch_name archs[MAX_ARCHS]);

/* Finds the binary that holds a region, and the region's kernel name. -1 if there is none. */
int binary_of_region(const void *region, const char **kernel_name);
/* The binary's newest image that runs on an NVIDIA GPU of this compute capability, or NULL. */
const void *cuda_image(int binary, int major, int minor);
