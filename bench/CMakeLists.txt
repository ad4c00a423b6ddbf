add_executable(tiny-ops tiny_ops.c)
target_compile_options(tiny-ops PRIVATE ${OMPTENSOR_WARNINGS})
target_link_libraries(tiny-ops PRIVATE omptensor_shared)

add_library(custom-ops MODULE custom_ops.c)
target_compile_options(custom-ops PRIVATE ${OMPTENSOR_WARNINGS})
target_link_libraries(custom-ops PRIVATE omptensor_offload_shared)
