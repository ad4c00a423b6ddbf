set(OMPTENSOR_ARCHS "sm_80;sm_90a;gfx90a;gfx942;gfx1100" CACHE STRING "GPU architectures to build for")
