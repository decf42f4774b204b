# libspvopt-compat stands in for libSPIRV-Tools-opt. Like libspvopt, it is one sealed object.
#
#   spvopt::compat          libspvopt-compat.so
#   spvopt::compat_static   libspvopt-compat.a
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(spvopt_compat_part OBJECT ${sources} ../flags/spirv_opt_flags.c)
target_link_libraries(spvopt_compat_part PRIVATE spvopt_opt)
target_include_directories(spvopt_compat_part SYSTEM PRIVATE "${SPVOPT_SPIRV_TOOLS_INCLUDE}")
# GCC would bind template statics in a way that sealing cannot make local, and that stops a host from being unloaded.
target_compile_options(spvopt_compat_part PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fno-gnu-unique>)

seal_object(spvopt_compat spvopt_compat_part EXPORTS "${CMAKE_CURRENT_SOURCE_DIR}/exports.txt" TARGETS ${optimizer}
            ARCHIVES ${crypto_archive})

function(add_compat_library name kind)
  set(target spvopt_${name})
  add_spvopt_library(${target} ${kind} spvopt-compat OBJECTS spvopt_compat.o LIBRARIES ${local_libraries} Threads::Threads)
  add_library(spvopt::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX INTERFACE_INCLUDE_DIRECTORIES "")
  target_include_directories(${target} SYSTEM INTERFACE "$<BUILD_INTERFACE:${SPVOPT_SPIRV_TOOLS_INCLUDE}>")
  # Like the target that it replaces, it brings libSPIRV-Tools along, under whichever name the user's project has that.
  target_link_libraries(${target} INTERFACE $<TARGET_NAME_IF_EXISTS:SPIRV-Tools> $<TARGET_NAME_IF_EXISTS:SPIRV-Tools-static>)
endfunction()

add_compat_library(compat SHARED)
add_compat_library(compat_static STATIC)
target_link_options(spvopt_compat PRIVATE LINKER:--gc-sections)
# The archive has no C++ source for CMake to see, so a C program would be linked without that language's library.
set(cxx_libraries ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER cxx_libraries INCLUDE REGEX "c\\+\\+")
list(TRANSFORM cxx_libraries REPLACE ".+" "$<$<LINK_LANGUAGE:C>:\\0>")
target_link_libraries(spvopt_compat_static INTERFACE ${cxx_libraries})

# The first definition of a name wins, and SPIRV-Tools may come in by way of glslang. Link options come before every
# library, so with these the order in target_link_libraries() does not matter.
target_link_options(spvopt_compat INTERFACE "LINKER:--push-state,--no-as-needed,$<TARGET_FILE:spvopt::compat>,--pop-state")
target_link_options(spvopt_compat_static INTERFACE "LINKER:--undefined=spvOptimizerRun,$<TARGET_FILE:spvopt::compat_static>")
