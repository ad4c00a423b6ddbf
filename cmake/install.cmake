# The libraries, the headers, and the package that find_package reads.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(package ${CMAKE_INSTALL_LIBDIR}/cmake/omptensor)

set_target_properties(omptensor_shared PROPERTIES EXPORT_NAME shared)
install(TARGETS omptensor omptensor_shared EXPORT omptensorTargets
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS omptensor-info)
install(DIRECTORY include/ offload/include/ TYPE INCLUDE)

install(EXPORT omptensorTargets NAMESPACE omptensor:: DESTINATION ${package})
configure_file(cmake/omptensorConfig.cmake.in package/omptensorConfig.cmake @ONLY)
write_basic_package_version_file(package/omptensorConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package})
install(FILES offload/region_flags.cmake cmake/sources.cmake DESTINATION ${package})
install(DIRECTORY bindings/fortran mpi DESTINATION ${package}/sources)
install(FILES LICENSE TYPE DOC)
include(${CMAKE_CURRENT_LIST_DIR}/licences.cmake)
install(DIRECTORY ${PROJECT_BINARY_DIR}/licences TYPE DOC)

file(RELATIVE_PATH OMPTENSOR_LIB_TO_INCLUDE ${CMAKE_INSTALL_FULL_LIBDIR}
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/omptensor.pc.in omptensor.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/omptensor.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(CPACK_GENERATOR TGZ)
include(CPack)
