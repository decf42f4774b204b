# Compiles libuv, cJSON and hiredis from the folders of those names in SPVOPT_DEPENDENCY_SOURCES, for a toolchain that
# has no packages of them. As targets of this build, they can go into libspvopt's archive.
set(from "${SPVOPT_DEPENDENCY_SOURCES}")

function(add_dependency_from_source name include_folder)
  add_library(spvopt_${name} STATIC ${ARGN})
  add_library(${name}::${name} ALIAS spvopt_${name})
  target_include_directories(spvopt_${name} SYSTEM PUBLIC "${include_folder}")
  target_compile_definitions(spvopt_${name} PRIVATE NDEBUG)
  target_compile_options(spvopt_${name} PRIVATE -w -fno-strict-aliasing)
  set_target_properties(spvopt_${name} PROPERTIES C_EXTENSIONS ON)
endfunction()

file(GLOB sources "${from}/libuv/src/*.c" "${from}/libuv/src/win/*.c")
add_dependency_from_source(libuv "${from}/libuv/include" ${sources})
target_include_directories(spvopt_libuv PRIVATE "${from}/libuv/src")

add_dependency_from_source(cjson "${from}/cjson" "${from}/cjson/cJSON.c")
target_compile_definitions(spvopt_cjson PUBLIC CJSON_HIDE_SYMBOLS)

set(sources alloc.c async.c hiredis.c net.c read.c sds.c sockcompat.c)
list(TRANSFORM sources PREPEND "${from}/hiredis/")
add_dependency_from_source(hiredis "${from}" ${sources})
target_link_libraries(spvopt_hiredis PUBLIC ws2_32)

foreach(file IN ITEMS libuv/LICENSE cjson/LICENSE hiredis/COPYING)
  cmake_path(GET file PARENT_PATH name)
  install(FILES "${from}/${file}" DESTINATION share/doc/spvopt/licenses RENAME ${name}.txt)
endforeach()
