# find_package(spvopt) gives the function spvopt_add_shaders, and these targets:
#
#   spvopt::spvopt, spvopt::static        libspvopt, shared and static
#   spvopt::local, spvopt::local_static   the same without spvopt_client_*, and with no need of networking libraries
#   spvopt::compat, spvopt::compat_static libspvopt-compat, to link in place of SPIRV-Tools-opt, if it was built
#   spvopt::command, spvopt::daemon       the programs spvopt and spvoptd

# A project that only builds shaders enables no language, and cannot look for threads.
if(CMAKE_C_COMPILER_LOADED OR CMAKE_CXX_COMPILER_LOADED)
  include(CMakeFindDependencyMacro)
  find_dependency(Threads)
endif()
include("${CMAKE_CURRENT_LIST_DIR}/spvoptTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/SpvoptShaders.cmake")
