find_package(PkgConfig REQUIRED)
pkg_check_modules(CHECK REQUIRED IMPORTED_TARGET check)

file(GLOB unit_tests CONFIGURE_DEPENDS unit/*_test.c)
foreach(source IN LISTS unit_tests)
  cmake_path(GET source STEM name)
  add_executable(${name} "${source}")
  target_link_libraries(${name} PRIVATE spvopt_protocol spvopt_opt PkgConfig::CHECK)
endforeach()
target_link_libraries(cache_test PRIVATE spvopt_cache)
target_link_libraries(retry_test PRIVATE spvopt_link)
target_link_libraries(server_parts_test PRIVATE spvopt_worker spvopt_publish)

# Sanitizers would add to what an instrument measures, and report the leaks of the driver that it loads.
function(add_instrument name source)
  add_executable(${name} ${source})
  target_compile_options(${name} PRIVATE -fno-sanitize=all)
  target_link_options(${name} PRIVATE -fno-sanitize=all)
endfunction()

add_instrument(measure bench/measure.c)
add_executable(variants bench/variants.c)
target_link_libraries(variants PRIVATE spvopt_opt)

find_package(Vulkan REQUIRED)
add_instrument(run_compute lavapipe/run_compute.c)
target_include_directories(run_compute PRIVATE ../clients/lib)
target_link_libraries(run_compute PRIVATE Vulkan::Vulkan)
add_instrument(compile_pipelines bench/compile_pipelines.c)
target_link_libraries(compile_pipelines PRIVATE Vulkan::Vulkan)

add_executable(validate_files validate/validate_files.c)
target_link_libraries(validate_files PRIVATE spvopt_opt)

add_executable(library_driver library/driver.c)
target_link_libraries(library_driver PRIVATE spvopt_static)
target_link_options(library_driver PRIVATE "LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=strdup"
                    "LINKER:--wrap=cJSON_ParseWithLength")

add_subdirectory(fuzz)
if(builds_compat)
  add_subdirectory(compat)
endif()

# One test for each folder. The runner uses every core by itself, so ctest -j must not start two.
file(GLOB folders RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS */test_*.py)
list(TRANSFORM folders REPLACE "/.*" "")
list(REMOVE_DUPLICATES folders)
foreach(folder IN LISTS folders)
  add_test(NAME ${folder} COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/run.py" --only ${folder})
  # A folder whose tools are all missing is reported as skipped.
  set_tests_properties(${folder} PROPERTIES ENVIRONMENT "SPVOPT_BUILD_DIR=${PROJECT_BINARY_DIR}" RUN_SERIAL TRUE
                                            SKIP_REGULAR_EXPRESSION "(^|\n)0 passed, 0 failed, [1-9]")
endforeach()
